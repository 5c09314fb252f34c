"""Rows and tables, whatever file they come from."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from typing import Any, NamedTuple

# How many rows are looked at to find the header, the separator or the JSON keys.
SAMPLE_ROWS = 100


class Row(NamedTuple):
    """`number` is what the user sees: a spreadsheet's row, or a text file's line."""

    number: int
    cells: dict[str, Any]
    error: str | None = None


@dataclass
class Table:
    """A file's column names, and its rows, which can be iterated once.

    `questions` has a survey's wording for its columns. `has_sure_names` is false if
    the names could as well be a first row of data. `encoding` is a text file's, and
    `sheet` a workbook's.
    """

    name: str
    columns: list[str]
    rows: Iterator[Row]
    questions: dict[str, str] = field(default_factory=dict)
    has_sure_names: bool = True
    encoding: str | None = None
    sheet: str | None = None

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


def column_key(name: object) -> str:
    """`Review Text `, `review_text` and `reviewText` name the same column."""
    return "".join(str(name).casefold().replace("_", " ").split()).strip('"')


def is_blank(value: Any) -> bool:
    return value is None or (isinstance(value, str) and not value.strip())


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
