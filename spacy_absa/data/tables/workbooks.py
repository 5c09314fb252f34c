"""Spreadsheets. openpyxl refuses XML entities because defusedxml is installed."""

import datetime
import re
import warnings
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from dataclasses import replace
from io import BytesIO
from itertools import chain, islice
from pathlib import Path
from typing import Any, NamedTuple
from zipfile import ZipFile

import openpyxl
from defusedxml import DefusedXmlException

from ...limits import (
    MAX_INFLATION,
    MAX_RECORD_BYTES,
    MAX_SHEET_ROWS,
    MAX_WORKBOOK_BYTES,
)
from .grids import GridRow, find_header, grid_table
from .ods import check_expanded_size
from .rows import SAMPLE_ROWS, Table, column_key

# How Excel writes the characters that XML cannot hold, and an escape's own underscore.
_ESCAPE = re.compile(r"_x(00[01][0-9A-F]|005F|FFF[EF])_")


class Sheet(NamedTuple):
    title: str
    is_visible: bool
    grid: Iterator[GridRow]


def workbook_table(
    path: Path,
    kind: str,
    expect: Collection[str],
    sheet: str | None,
    header: bool | None,
) -> Table:
    """The named sheet, or else the one whose header has the expected names."""
    sheets = _open_xlsx(path) if kind == "excel" else _open_with_calamine(path, kind)
    if sheet is None:
        chosen = [each for each in sheets if each.is_visible]
    else:
        chosen = [s for s in sheets if column_key(s.title) == column_key(sheet)]
    if not chosen:
        titles = ", ".join(repr(each.title) for each in sheets)
        raise ValueError(f"{path} has no such sheet. Its sheets are {titles}.")
    ranks, grids = {}, {}
    for title, _, grid in chosen:
        sample = list(islice(grid, SAMPLE_ROWS))
        found = find_header([row.values for row in sample], expect)
        ranks[title] = found.hits, min(found.width, 2)
        grids[title] = chain(sample, grid), found
    top = max(ranks.values())
    best = [title for title, rank in ranks.items() if rank == top]
    if len(best) > 1 and any(top):
        raise ValueError(
            f"{path} has a table on several sheets: {', '.join(map(repr, best))}. "
            "Choose one (`analyze` has --sheet), or save it as a file of its own."
        )
    table = grid_table(str(path), *grids[best[0]], header=header, ragged=True)
    return replace(table, sheet=best[0])


def _unzipped_limit(path: Path) -> int:
    inflated = MAX_INFLATION * path.stat().st_size
    return min(MAX_WORKBOOK_BYTES, max(MAX_RECORD_BYTES, inflated))


def _check_unzipped_size(path: Path) -> None:
    limit = _unzipped_limit(path)
    with _explained(path), ZipFile(path) as archive:
        # Declared sizes can be trusted: zipfile reads no further than they say.
        unzipped = sum(member.file_size for member in archive.infolist())
    if unzipped > limit:
        raise ValueError(
            f"{path} unzips to {unzipped >> 20:,} MB. The limit is "
            f"{MAX_WORKBOOK_BYTES >> 20:,} MB, and {MAX_INFLATION} times the size of "
            "the file. Save the sheet as CSV."
        )


def _open_xlsx(path: Path) -> list[Sheet]:
    """openpyxl streams a sheet, and knows number formats such as the one for `007`."""
    _check_unzipped_size(path)
    with _explained(path), warnings.catch_warnings():
        warnings.simplefilter("ignore")  # They are about styles, which are not read.
        # From memory, so that no file stays open when a caller stops early.
        data = BytesIO(path.read_bytes())
        book = openpyxl.load_workbook(
            data, read_only=True, data_only=True, keep_links=False
        )
    return [
        Sheet(sheet.title, sheet.sheet_state == "visible", _grid(path, sheet))
        for sheet in book.worksheets
    ]


def _open_with_calamine(path: Path, kind: str) -> list[Sheet]:
    from python_calamine import CalamineWorkbook, SheetVisibleEnum

    def grid(title: str) -> Iterator[GridRow]:
        with _explained(path):
            sheet = book.get_sheet_by_name(title, load_merged_cells=False)
            for number, values in enumerate(sheet.iter_rows() if sheet.end else (), 1):
                yield GridRow(number, [_whole(value) for value in values])

    path.stat()
    if kind == "ods":
        _check_unzipped_size(path)
        limit = _unzipped_limit(path)
        with _explained(path):
            check_expanded_size(path, limit)
    with _explained(path):
        book = CalamineWorkbook.from_path(path)
    return [
        Sheet(sheet.name, sheet.visible == SheetVisibleEnum.Visible, grid(sheet.name))
        for sheet in book.sheets_metadata
    ]


def _whole(value: Any) -> Any:
    """calamine gives a number as a float, and an empty cell as a string."""
    if isinstance(value, float) and value.is_integer() and abs(value) < 2**53:
        return int(value)
    return None if value == "" else value


@contextmanager
def _explained(path: Path) -> Iterator[None]:
    try:
        yield
    except Exception as error:  # A damaged file has no error type of its own.
        if isinstance(error.__cause__ or error, DefusedXmlException):
            cause = "it declares XML entities, which are not allowed"
        else:
            cause = str(error.__cause__ or error)
        raise ValueError(
            f"{path} cannot be read as a workbook: {cause}. "
            "Save it again as .xlsx with no password, or as CSV."
        ) from None


def _grid(path: Path, sheet: Any) -> Iterator[GridRow]:
    # Some exporters declare a size of one cell, which would hide the other rows.
    sheet.reset_dimensions()
    # The empty cells left of a far-off one cost time but no bytes, so count them too.
    allowed = _unzipped_limit(path) // 4
    with _explained(path):
        for number, cells in enumerate(sheet.iter_rows(), 1):
            if number > MAX_SHEET_ROWS:
                raise ValueError(f"a sheet has more than {MAX_SHEET_ROWS:,} rows")
            if (allowed := allowed - len(cells)) < 0:
                raise ValueError("a sheet has too many empty cells for its size")
            yield GridRow(number, [_shown(cell) for cell in cells])


def _shown(cell: Any) -> Any:
    """The value as the user sees it in Excel."""
    value = cell.value
    if isinstance(value, str):
        return _ESCAPE.sub(lambda match: chr(int(match[1], 16)), value)
    if isinstance(value, datetime.datetime) and value.time() == datetime.time():
        return value.date()
    if type(value) is int and set(cell.number_format) == {"0"}:
        padded = str(value).zfill(len(cell.number_format))
        return value if padded == str(value) else padded
    return value
