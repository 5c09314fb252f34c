"""Excel workbooks. openpyxl refuses XML entities because defusedxml is installed."""

import datetime
import warnings
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from io import BytesIO
from itertools import chain, islice
from pathlib import Path
from typing import Any
from zipfile import ZipFile

import openpyxl
from defusedxml import DefusedXmlException

from ..limits import MAX_INFLATION, MAX_RECORD_BYTES, MAX_SHEET_ROWS, MAX_WORKBOOK_BYTES
from .rows import SAMPLE_ROWS, GridRow, Table, column_key, find_header, grid_table


def workbook_table(path: Path, expect: Collection[str], sheet: str | None) -> Table:
    """The named sheet, or else the one whose header has the expected names."""
    sheets = _open(path)
    if sheet is None:
        chosen = [each for each in sheets if each.sheet_state == "visible"]
    else:
        chosen = [s for s in sheets if column_key(s.title) == column_key(sheet)]
    if not chosen:
        titles = ", ".join(repr(each.title) for each in sheets)
        raise ValueError(f"{path} has no such sheet. Its sheets are {titles}.")
    ranks, grids = {}, {}
    for each in chosen:
        grid = _grid(path, each)
        sample = list(islice(grid, SAMPLE_ROWS))
        header = find_header([row.values for row in sample], expect)
        ranks[each.title] = header.hits, min(header.width, 2)
        grids[each.title] = chain(sample[header.position :], grid)
    top = max(ranks.values())
    best = [title for title, rank in ranks.items() if rank == top]
    if len(best) > 1 and top[0]:
        raise ValueError(
            f"{path} has a table on several sheets: {', '.join(map(repr, best))}. "
            "Choose one (`analyze` has --sheet), or save it as a file of its own."
        )
    return grid_table(str(path), grids[best[0]], ragged=True)


def _unzipped_limit(path: Path) -> int:
    inflated = MAX_INFLATION * path.stat().st_size
    return min(MAX_WORKBOOK_BYTES, max(MAX_RECORD_BYTES, inflated))


def _open(path: Path) -> list[Any]:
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
    with _explained(path), warnings.catch_warnings():
        warnings.simplefilter("ignore")  # They are about styles, which are not read.
        # From memory, so that no file stays open when a caller stops early.
        data = BytesIO(path.read_bytes())
        book = openpyxl.load_workbook(
            data, read_only=True, data_only=True, keep_links=False
        )
    return book.worksheets


@contextmanager
def _explained(path: Path) -> Iterator[None]:
    try:
        yield
    except Exception as error:  # openpyxl has no error type for a damaged file.
        if isinstance(error.__cause__ or error, DefusedXmlException):
            cause = "it declares XML entities, which are not allowed"
        else:
            cause = str(error.__cause__ or error)
        raise ValueError(
            f"{path} cannot be read as an Excel workbook: {cause}. "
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
        return value.replace("_x000D_", "\r")
    if isinstance(value, datetime.datetime) and value.time() == datetime.time():
        return value.date()
    if type(value) is int and set(cell.number_format) == {"0"}:
        padded = str(value).zfill(len(cell.number_format))
        return value if padded == str(value) else padded
    return value
