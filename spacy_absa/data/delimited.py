"""CSV and its relatives."""

import csv
from collections.abc import Collection, Iterator
from itertools import chain, count, islice
from typing import Any

from ..limits import MAX_COLUMNS, MAX_RECORD_BYTES
from .lines import TOO_LARGE
from .rows import GridRow, Header, Table, find_header, grid_table, has_columns

SEPARATORS = ",;\t|"
# For a file of one column, where a comma is part of the text. Decoded text never
# holds a surrogate.
NO_SEPARATOR = "\ud800"
BAD_QUOTE = 'A quote is not closed. Quote the whole cell, and write "" for " inside it.'

csv.field_size_limit(max(csv.field_size_limit(), 2 * MAX_RECORD_BYTES))


def sniff(
    name: str, sample: list[str], expect: Collection[str]
) -> tuple[Header, dict[str, Any]]:
    """The header and the `csv` options that make the most sense of these lines.

    `csv.Sniffer` goes by the body, and so takes the commas of prose for separators.
    """
    guesses = []
    for separator in SEPARATORS:
        options = {"delimiter": separator}
        rows = [row.values[:MAX_COLUMNS] for row in _grid(name, iter(sample), options)]
        header = find_header(rows, expect)
        names = rows[header.position] if rows else []
        aligned = sum(len(row) == len(names) > 1 for row in rows)
        rank = (
            header.hits if header.width > 1 else 0,
            has_columns(rows[header.position :]),
            header.hits,
            aligned,
            header.width,
        )
        guesses.append((rank, header, separator, names))
    _, header, separator, names = max(guesses, key=lambda guess: guess[0])
    return header, {
        "delimiter": separator if len(names) > 1 else NO_SEPARATOR,
        "skipinitialspace": any(cell.startswith(" ") for cell in names[1:]),
    }


def delimited_table(
    name: str, sample: list[str], lines: Iterator[str | None], expect: Collection[str]
) -> Table:
    header, options = sniff(name, sample, expect)
    grid = _grid(name, lines, options)
    return grid_table(name, islice(grid, header.position, None))


def _grid(
    name: str, lines: Iterator[str | None], options: dict[str, Any]
) -> Iterator[GridRow]:
    """Parse the lines, without letting a stray quote swallow the rows below it."""
    numbers = count(1)
    pending: list[str] = []  # The lines of the row that is being parsed.

    def feed(again: list[str]) -> Iterator[str]:
        size = 0
        for line in chain(again, lines):
            size = (size if pending else 0) + len(line or "")
            if line is None or size > MAX_RECORD_BYTES:
                raise ValueError(
                    f"{name}, row {next(numbers)}: {TOO_LARGE} "
                    "Shorten the row, or close a quote that it leaves open."
                )
            pending.append(line)
            yield line

    again: list[str] = []
    while True:
        try:
            for values in csv.reader(feed(again), strict=True, **options):
                pending.clear()
                yield GridRow(next(numbers), values)
            return
        except csv.Error:
            # The line on which parsing failed may well begin a sound row.
            again = [pending.pop()] if len(pending) > 1 else []
            for line in pending:
                yield GridRow(next(numbers), *_lone_line(line, options))
            pending.clear()


def _lone_line(line: str, options: dict[str, Any]) -> tuple[list[str], str | None]:
    try:
        return next(csv.reader([line], strict=True, **options)), None
    except csv.Error:
        # Many exports quote nothing, and then a quote is just a character.
        return next(csv.reader([line], quoting=csv.QUOTE_NONE, **options)), BAD_QUOTE
