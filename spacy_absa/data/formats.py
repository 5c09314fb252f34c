"""Recognise a labelled file's format, and read it."""

import re
from collections.abc import Callable, Iterator
from pathlib import Path

from ..limits import MAX_TEXT_LENGTH
from ..records import LABEL_KEYS, Record
from .blocks import PLACEHOLDER, VLSP_ID, read_placeholders, read_vlsp
from .docbin import read_docbin
from .label_table import read_label_table
from .labels import LabelledFile
from .quads import ACOS_QUAD, read_acos, read_asqp, read_dmaste
from .schema import read_records
from .semeval import read_semeval
from .tables import read_json_lines

Reader = Callable[[Path], LabelledFile]


def read_labelled(path: Path) -> LabelledFile:
    result = _choose_reader(path)(path)
    if not any(key in record for record in result.records for key in LABEL_KEYS):
        raise ValueError(
            f"{path} has no labels. Expected terms or categories, with polarities."
        )
    return result


def _read_json_lines(path: Path) -> LabelledFile:
    first = next(read_json_lines(path), None)
    if first and "polarity" in first.cells:
        return read_label_table(path)
    return read_records(path, _json_records(path))


def _json_records(path: Path) -> Iterator[tuple[str, Record]]:
    for row in read_json_lines(path):
        if row.error:
            raise ValueError(f"{path}, line {row.number}: {row.error}")
        yield f"line {row.number}", row.cells


_BY_SUFFIX: dict[str, Reader] = {
    ".spacy": read_docbin,
    ".xml": read_semeval,
    ".jsonl": _read_json_lines,
    ".csv": read_label_table,
    ".xlsx": read_label_table,
    ".parquet": read_label_table,
}
# The benchmarks share suffixes, so these are looked for in the first line.
_BY_FIRST_LINE: dict[str, Reader] = {
    r'^\{\s*"': _read_json_lines,
    r"####\s*\[\s*[(\[]\s*\[": read_dmaste,
    r"####\s*\[": read_asqp,
    rf"\t{ACOS_QUAD.pattern}": read_acos,
    re.escape(PLACEHOLDER): read_placeholders,
    rf"^{VLSP_ID.pattern}": read_vlsp,
    r"^<": read_semeval,
}


def _choose_reader(path: Path) -> Reader:
    if reader := _BY_SUFFIX.get(path.suffix.lower()):
        return reader
    with path.open(encoding="utf-8-sig", errors="replace") as file:
        lines = file.read(MAX_TEXT_LENGTH).lstrip().split("\n")
    if lines == [""]:
        raise ValueError(f"{path} is empty.")
    # A line with no labels could be ASQP or DMASTE.
    first = next((line for line in lines if "####[]" not in line), lines[0])
    found = (r for pattern, r in _BY_FIRST_LINE.items() if re.search(pattern, first))
    return next(found, read_label_table)
