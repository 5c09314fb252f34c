"""CSV and its relatives."""

import csv
from collections.abc import Collection, Iterator
from itertools import chain, count
from typing import Any

from ...limits import MAX_COLUMNS, MAX_RECORD_BYTES
from .grids import GridRow, Header, find_header, grid_table, has_columns
from .lines import TOO_LARGE
from .rows import Table

SEPARATORS = ",;\t|"
# For a file of one column, where a comma is part of the text. Decoded text never
# holds a surrogate.
NO_SEPARATOR = "\ud800"
BAD_QUOTE = 'A quote is not closed. Quote the whole cell, and write "" for " inside it.'


def sniff(
    name: str, sample: list[str], expect: Collection[str], delimiter: str | None = None
) -> tuple[Header, dict[str, Any]]:
    """The header and the `csv` options that make the most sense of these lines.

    `csv.Sniffer` goes by the body, and so takes the commas of prose for separators.
    """
    guesses = []
    for separator in delimiter or SEPARATORS:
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
        "delimiter": separator if delimiter or len(names) > 1 else NO_SEPARATOR,
        "skipinitialspace": any(cell.startswith(" ") for cell in names[1:]),
    }


def delimited_table(
    name: str,
    sample: list[str],
    lines: Iterator[str | None],
    expect: Collection[str],
    delimiter: str | None,
    header: bool | None,
) -> Table:
    delimiter = "\t" if delimiter in ("tab", "\\t") else delimiter
    if delimiter is not None and (len(delimiter) != 1 or delimiter in '"\r\n'):
        raise ValueError(
            f"The delimiter must be one character, or `tab`, not {delimiter!r}."
        )
    found, options = sniff(name, sample, expect, delimiter)
    if header is False and not delimiter and not _has_columns(name, sample, options):
        options["delimiter"] = NO_SEPARATOR
    return grid_table(name, _grid(name, lines, options), found, header=header)


def _has_columns(name: str, sample: list[str], options: dict[str, Any]) -> bool:
    rows = [row.values for row in _grid(name, iter(sample), options)]
    is_even = len({len(row) for row in rows if row}) == 1
    return has_columns(rows) or (is_even and not options["skipinitialspace"])


def _grid(
    name: str, lines: Iterator[str | None], options: dict[str, Any]
) -> Iterator[GridRow]:
    """Parse the lines, without letting a stray quote swallow the rows below it."""
    # The limit is the process's, and a reader has none of its own.
    csv.field_size_limit(max(csv.field_size_limit(), 2 * MAX_RECORD_BYTES))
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
                if _are_rows(pending, values, options["delimiter"]):
                    for line in pending:
                        yield GridRow(next(numbers), *_lone_line(line, options))
                else:
                    yield GridRow(next(numbers), values)
                pending.clear()
            return
        except csv.Error:
            # The line on which parsing failed may well begin a sound row.
            again = [pending.pop()] if len(pending) > 1 else []
            for line in pending:
                yield GridRow(next(numbers), *_lone_line(line, options))
            pending.clear()


def _are_rows(lines: list[str], values: list[str], delimiter: str) -> bool:
    """Whether two stray quotes have joined lines that are each a row.

    Tab-separated files often quote nothing. And unlike commas, tabs are rare in prose.
    """
    if len(lines) < 2 or delimiter not in "\t|":
        return False
    first, last = (line.split(delimiter) for line in (lines[0], lines[-1]))
    begin_alike = first[0].isdigit() == last[0].isdigit()
    return begin_alike and len(first) == len(last) == len(values) > 1


def _lone_line(line: str, options: dict[str, Any]) -> tuple[list[str], str | None]:
    try:
        return next(csv.reader([line], strict=True, **options)), None
    except csv.Error:
        # Many exports quote nothing, and then a quote is just a character.
        return next(csv.reader([line], quoting=csv.QUOTE_NONE, **options)), BAD_QUOTE
