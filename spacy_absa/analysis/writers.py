"""Write the flat table of results as CSV, Parquet or Excel."""

import csv
import re
from collections.abc import Iterator
from itertools import chain, islice
from pathlib import Path
from typing import Any

from ..data.tables.formulas import escape
from ..limits import MAX_SHEET_ROWS
from .flat import Records, flat_table

SHEET = "spacy-absa findings"
MAX_EXCEL_CELL = 32_767

# What XML cannot hold, and the underscore of a text that looks like an escape.
_NOT_XML = re.compile(r"[\x00-\x08\x0b-\x1f\ufffe\uffff]|_(?=x[0-9A-Fa-f]{4})")


class TooLargeForExcel(ValueError):
    """The results would fit in any other format."""


def write_csv(records: Records, path: Path) -> None:
    """`records` is called twice: to learn the columns, then to write the rows."""
    columns, rows = flat_table(records)
    # Without the byte-order mark, Excel garbles every accent.
    with path.open("w", encoding="utf-8-sig", newline="") as file:
        writer = csv.writer(file)
        writer.writerow(map(escape, columns))
        writer.writerows(map(escape, row) for row in rows)


def write_parquet(records: Records, path: Path) -> None:
    from pyarrow.parquet import ParquetWriter

    schema, batches = arrow_batches(records)
    with ParquetWriter(path, schema) as writer:
        for batch in batches:
            writer.write_batch(batch)


def arrow_batches(records: Records) -> tuple[Any, Iterator[Any]]:
    """The table's Arrow schema, and its rows in batches."""
    import pyarrow as pa

    columns, rows = flat_table(records)
    schema = pa.schema(columns.items())
    groups = iter(lambda: list(islice(rows, 10_000)), [])
    return schema, (pa.record_batch(list(zip(*g)), schema=schema) for g in groups)


def write_xlsx(records: Records, path: Path) -> None:
    from openpyxl import Workbook
    from openpyxl.cell import WriteOnlyCell

    def cell(value: Any) -> Any:
        if type(value) is int and abs(value) >= 10**15:
            value = str(value)  # Excel keeps 15 digits of a number.
        if type(value) is not str:
            return value
        text = WriteOnlyCell(sheet, excel_text(value))
        text.data_type = "s"  # Else "=1+1" is a formula, and "#N/A" an error.
        return text

    columns, rows = flat_table(records)
    book = Workbook(write_only=True)
    sheet = book.create_sheet(SHEET)
    sheet.freeze_panes = "A2"
    sheet.column_dimensions["C"].width = 60
    try:
        for number, row in enumerate(chain([list(columns)], rows), 1):
            if number > MAX_SHEET_ROWS:
                raise TooLargeForExcel(
                    f"The results have more than Excel's {MAX_SHEET_ROWS:,} rows."
                )
            sheet.append(list(map(cell, row)))
    finally:
        book.save(path)  # Only saving removes openpyxl's temporary file.


def excel_text(text: str) -> str:
    """As a workbook stores it. openpyxl would cut a long one short without a word."""
    stored = _NOT_XML.sub(lambda match: f"_x{ord(match[0]):04X}_", text)
    if len(stored) > MAX_EXCEL_CELL:
        raise TooLargeForExcel(
            f"The text that begins {text[:40]!r} is longer than the "
            f"{MAX_EXCEL_CELL:,} characters that a cell holds in Excel."
        )
    return stored
