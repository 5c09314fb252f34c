"""Rows and tables, and how to find the header in a grid of cells."""

from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from ..limits import MAX_COLUMNS

# How many rows are looked at to find the header, the separator or the JSON keys.
SAMPLE_ROWS = 100


class Row(NamedTuple):
    """`number` is what the user sees: a spreadsheet's row, or a text file's line."""

    number: int
    cells: dict[str, Any]
    error: str | None = None


class GridRow(NamedTuple):
    """A row whose cells have no names yet. `error` counts unless they all line up."""

    number: int
    values: Sequence[Any]
    error: str | None = None


@dataclass
class Table:
    """A file's column names, and its rows, which can be iterated once."""

    name: str
    columns: list[str]
    rows: Iterator[Row]

    def __iter__(self) -> Iterator[Row]:
        return self.rows

    def find(self, *names: str) -> str | None:
        """The column with the first of these names, ignoring case and spaces."""
        for name in names:
            keys = column_key(name), column_key(f"{name} (2)")
            found = [column for column in self.columns if column_key(column) in keys]
            if len(found) > 1:
                raise ValueError(
                    f"{self.name} has more than one column named {name!r}. "
                    "Rename all but one."
                )
            if found:
                return found[0]
        return None


class Header(NamedTuple):
    """Where a header is, how many expected names it has, and how many names."""

    position: int
    hits: int
    width: int


def column_key(name: object) -> str:
    """`Review Text `, `review_text` and `reviewText` name the same column."""
    return "".join(str(name).casefold().replace("_", " ").split()).strip('"')


def is_blank(value: Any) -> bool:
    return value is None or (isinstance(value, str) and not value.strip())


def has_columns(sample: Sequence[Sequence[Any]]) -> bool:
    """Whether most rows have several cells, and not just prose cut at its commas."""
    rows = [[value for value in row if not is_blank(value)] for row in sample]
    split = [len(row) > 1 and str(row[1])[0] != " " for row in rows if row]
    return len(split) > 1 and sum(split) >= 0.8 * len(split)


def find_header(sample: Sequence[Sequence[Any]], expect: Collection[str]) -> Header:
    """Look past titles and export details for the row that names the columns."""
    expected = {column_key(name) for name in expect}
    rows = [[value for value in row if not is_blank(value)] for row in sample]
    widths = Counter(len(row) for row in rows if row)
    usual = max(widths, key=lambda width: (widths[width], width), default=0)
    candidates = []
    in_body = False
    for position, row in enumerate(rows):
        # Right below a full row, a cell that says "review" is data, not a name.
        if row and not in_body:
            hits = len(expected.intersection(map(column_key, row)))
            if hits == len(row) == 1 and has_columns(rows[position + 1 :]):
                hits = 0  # A title, such as "Reviews".
            candidates.append(Header(position, hits, len(row)))
        in_body = bool(row) and (in_body or len(row) >= usual)
    if named := [header for header in candidates if header.hits]:
        return max(named, key=lambda header: (header.hits, header.width > 1))
    return next((h for h in candidates if 2 * h.width > usual), Header(0, 0, 0))


def grid_table(name: str, grid: Iterator[GridRow], *, ragged: bool = False) -> Table:
    """Name the cells of `grid` after its first row.

    `ragged` allows cells to the right of the header. In a CSV file they mean that
    a separator was not quoted, so that the row's cells have shifted.
    """
    header = next(grid, None)
    if header is None or all(map(is_blank, header.values)):
        raise ValueError(f"{name} is empty. It needs a row of column names.")
    if len(header.values) > MAX_COLUMNS:
        raise ValueError(f"{name} has more columns than the limit of {MAX_COLUMNS:,}.")
    names: dict[int, str] = {}
    seen: Counter[str] = Counter()
    for index, value in enumerate(header.values):
        if not is_blank(value):
            key, label = column_key(value), str(value).strip()
            seen[key] += 1
            names[index] = label if seen[key] == 1 else f"{label} ({seen[key]})"
    rows = _name_cells(grid, names, len(header.values), ragged)
    return Table(name, list(names.values()), without_gaps(rows, list(names.values())))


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


def without_gaps(rows: Iterable[Row], columns: list[str]) -> Iterator[Row]:
    """Drop blank rows. Between the rows of a lone column they are empty values."""
    gap = range(0)
    for row in rows:
        if row.error or not all(map(is_blank, row.cells.values())):
            yield from (Row(number, {columns[0]: ""}) for number in gap)
            gap = range(0)
            yield row
        elif len(columns) == 1:
            gap = range(gap.start or row.number, row.number + 1)
