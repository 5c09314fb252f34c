"""Recognise a labelled file's format, and read it."""

import re
from collections.abc import Callable
from pathlib import Path

from ..limits import MAX_TEXT_LENGTH
from ..records import LABEL_KEYS
from .blocks import PLACEHOLDER, VLSP_ID, read_placeholders, read_vlsp
from .docbin import read_docbin
from .label_table import COLUMNS, read_label_table
from .labels import LabelledFile
from .lines import sound_rows
from .quads import ACOS_QUAD, read_acos, read_asqp, read_dmaste
from .rows import column_key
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
    """Our own records, or a table with one label on each line."""
    first = next(read_json_lines(path), None)
    keys = set(map(column_key, first.cells if first else ()))
    if keys.intersection(COLUMNS["polarity"]) and keys.isdisjoint(LABEL_KEYS):
        return read_label_table(path)
    rows = sound_rows(path, read_json_lines(path))
    return read_records(path, ((f"line {row.number}", row.cells) for row in rows))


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
