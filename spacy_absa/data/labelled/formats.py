"""Recognise a labelled file's format, and read it."""

import re
from collections.abc import Callable
from pathlib import Path
from typing import Unpack

from ...limits import MAX_TEXT_LENGTH
from ...records import LABEL_KEYS
from ..tables.lines import GZIP, TextFile
from ..tables.reading import Row, TableOptions, read_json_lines, read_table
from ..tables.rows import column_key
from .blocks import PLACEHOLDER, VLSP_ID, read_placeholders, read_vlsp
from .docbin import read_docbin
from .exports import find_tool, read_export
from .label_table import COLUMNS, read_label_table
from .labels import LabelledFile
from .quads import ACOS_QUAD, read_acos, read_asqp, read_dmaste
from .schema import read_json_records
from .semeval import read_semeval

Reader = Callable[[Path], LabelledFile]


def read_labelled(path: Path, **options: Unpack[TableOptions]) -> LabelledFile:
    """A file that is given any `options` is a label table."""
    is_table = any(options.values())
    result = (
        read_label_table(path, **options) if is_table else _choose_reader(path)(path)
    )
    if not any(key in record for record in result.records for key in LABEL_KEYS):
        raise ValueError(
            f"{path} has no labels. Expected terms or categories, with polarities."
        )
    return result


def _read_json_lines(path: Path) -> LabelledFile:
    return _read_objects(path, list(read_json_lines(path)), "line")


def _read_json(path: Path) -> LabelledFile:
    table = read_table(path, expect=[*COLUMNS["text"], "data.text"])
    return _read_objects(path, list(table), "record")


def _read_objects(path: Path, rows: list[Row], unit: str) -> LabelledFile:
    """Our own records, an annotation tool's, or a table with one label in each."""
    keys = {column_key(key) for row in rows for key in row.cells}
    if keys.isdisjoint(LABEL_KEYS):
        if tool := find_tool(rows):
            return read_export(path, rows, unit, tool)
        if keys.intersection(COLUMNS["polarity"]):
            return read_label_table(path)
    return read_json_records(path, rows, unit)


_BY_SUFFIX: dict[str, Reader] = {
    ".spacy": read_docbin,
    ".xml": read_semeval,
    ".json": _read_json,
    ".jsonl": _read_json_lines,
    **dict.fromkeys(
        (".csv", ".xlsx", ".xlsm", ".xls", ".ods", ".parquet"), read_label_table
    ),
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
    suffix = Path(path.name.lower().removesuffix(GZIP)).suffix
    if reader := _BY_SUFFIX.get(suffix):
        return reader
    with TextFile(path).open() as file:
        start = file.read(MAX_TEXT_LENGTH).lstrip()
    if not start:
        raise ValueError(f"{path} is empty.")
    lines = re.split("[\r\n]+", start)
    # A line with no labels could be ASQP or DMASTE.
    first = next((line for line in lines if "####[]" not in line), lines[0])
    found = (r for pattern, r in _BY_FIRST_LINE.items() if re.search(pattern, first))
    return next(found, read_label_table)
