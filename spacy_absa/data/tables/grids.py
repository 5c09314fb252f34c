"""Find the header in a grid of cells, and name the cells after it."""

import datetime
import re
from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Sequence
from itertools import chain, islice
from typing import Any, NamedTuple

from ...limits import MAX_COLUMNS
from .rows import SAMPLE_ROWS, Row, Table, column_key, is_blank, without_gaps
from .surveys import Headings, read_headings

Sample = Sequence[Sequence[Any]]

_FIGURE = re.compile(r"[\W\d]*\d[\W\dTZ]*")


class GridRow(NamedTuple):
    """A row whose cells have no names yet. `error` counts unless they all line up."""

    number: int
    values: Sequence[Any]
    error: str | None = None


class Header(NamedTuple):
    """Where a header is, how many expected names it has, and how many names."""

    position: int
    hits: int
    width: int


def has_columns(sample: Sample) -> bool:
    """Whether most rows have several cells, and not just prose cut at its commas."""
    rows = [[value for value in row if not is_blank(value)] for row in sample]
    split = [len(row) > 1 and str(row[1])[0] != " " for row in rows if row]
    return len(split) > 1 and sum(split) >= 0.8 * len(split)


def find_header(sample: Sample, expect: Collection[str]) -> Header:
    """Look past titles and export details for the row that names the columns."""
    expected = {column_key(name) for name in expect}
    rows = [[value for value in row if not is_blank(value)] for row in sample]
    widths = Counter(len(row) for row in rows if row)
    usual = max(widths, key=lambda width: (widths[width], width), default=0)
    candidates = []
    in_body = False
    for position, row in enumerate(rows):
        # Right below a full row, a cell that says "review" is data, not a name.
        hits = len(expected.intersection(map(column_key, row)))
        if row and (hits > 2 or not in_body):
            if hits == len(row) == 1 and has_columns(rows[position + 1 :]):
                hits = 0  # A title, such as "Reviews".
            candidates.append(Header(position, hits, len(row)))
        in_body = bool(row) and (in_body or len(row) >= usual)
    if named := [header for header in candidates if header.hits]:
        return max(named, key=lambda header: (header.hits, header.width > 1))
    return next((h for h in candidates if 2 * h.width > usual), Header(0, 0, 0))


def grid_table(
    name: str,
    grid: Iterator[GridRow],
    found: Header,
    *,
    header: bool | None = None,
    ragged: bool = False,
) -> Table:
    """`header` says whether the file has one, if the user said so.

    `ragged` allows cells to the right of the header. In a CSV file they mean that
    a separator was not quoted, so that the row's cells have shifted.
    """
    head = list(islice(grid, SAMPLE_ROWS + 2))
    sample = [row.values for row in head]
    top, *below = sample[found.position :] or [()]
    if all(map(is_blank, top)):
        raise ValueError(f"{name} is empty.")
    if len(top) > MAX_COLUMNS:
        raise ValueError(f"{name} has more columns than the limit of {MAX_COLUMNS:,}.")
    headings = read_headings(top, below)
    figures = _columns_of_figures(below)
    start = found.position + 1 + headings.rows
    if header is None:
        header = bool(found.hits or headings.rows) or _is_header(top, figures)
    if header is False:
        headings = Headings([f"column {n + 1}" for n in range(len(top))])
        # Only rows with no figures can be titles.
        is_data = [any(map(_is_figure, row)) for row in sample[: found.position]]
        start = [*is_data, True].index(True) if figures else 0
    names = _names(headings.names)
    columns = list(names.values())
    # Where files were pasted together, the header comes again.
    repeat = top if header and len(columns) > 1 else None
    body = (row for row in chain(head[start:], grid) if row.values != repeat)
    rows = _name_cells(body, names, len(headings.names), ragged)
    questions = {
        names[i]: str(q) for i, q in enumerate(headings.questions) if q and i in names
    }
    is_sure = header is not None
    return Table(name, columns, without_gaps(rows, columns), questions, is_sure)


def _is_figure(value: Any) -> bool:
    """A number or a date."""
    return isinstance(value, datetime.date) or bool(_FIGURE.fullmatch(str(value)[:40]))


def _columns_of_figures(rows: Sample) -> set[int]:
    votes: Counter[int] = Counter()
    for row in rows:
        for index, value in enumerate(row[:MAX_COLUMNS]):
            if not is_blank(value):
                votes[index] += 1 if _is_figure(value) else -1
    return {index for index, vote in votes.items() if vote > 0}


def _is_header(row: Sequence[Any], figures: set[int]) -> bool | None:
    """Names differ from the figures below them. With no figures, nobody can tell."""
    tops = [row[i] for i in figures if i < len(row) and not is_blank(row[i])]
    if not tops:
        return None
    is_numbering = [str(cell) for cell in row] == [str(n) for n in range(len(row))]
    return is_numbering or 2 * sum(map(_is_figure, tops)) <= len(tops)


def _names(header: Sequence[Any]) -> dict[int, str]:
    names: dict[int, str] = {}
    seen: Counter[str] = Counter()
    for index, value in enumerate(header):
        if not is_blank(value):
            key, label = column_key(value), str(value).strip()
            seen[key] += 1
            names[index] = label if seen[key] == 1 else f"{label} ({seen[key]})"
    return names


def _name_cells(
    grid: Iterable[GridRow], names: dict[int, str], width: int, ragged: bool
) -> Iterator[Row]:
    for number, values, error in grid:
        cells: dict[str, Any] = dict.fromkeys(names.values())
        if len(values) == width:
            error = None
        elif len(values) > MAX_COLUMNS:
            error = f"The row has more cells than the limit of {MAX_COLUMNS:,}."
        for index, value in enumerate(values[:MAX_COLUMNS]):
            if index in names:
                cells[names[index]] = value
            elif not is_blank(value):
                cells[f"column {index + 1}"] = value
                if index >= width and not ragged and not error:
                    error = (
                        f"The row has {len(values)} cells and the header has {width}. "
                        "Put quotes around cells that contain the separator."
                    )
        yield Row(number, cells, error)
