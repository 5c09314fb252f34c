"""Turn a file, or a folder of them, into reviews."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

from ..data.tables import Table, read_table
from .batch import cell_text

TEXT_COLUMNS = (
    "text",
    "review",
    "reviews",
    "review_text",
    "review_body",
    "comment",
    "comments",
    "feedback",
    "body",
    "content",
    "sentence",
)


class Review(NamedTuple):
    id: Any
    text: str
    meta: dict[str, Any]
    error: str | None


def read_reviews(
    source: Path,
    *,
    text_column: str | None = None,
    id_column: str | None = None,
    sheet: str | None = None,
) -> Iterator[Review]:
    """Every row, in order. Rows from a folder get their file's name in `meta`."""
    expect = [text_column] if text_column else TEXT_COLUMNS
    for path in input_files(source):
        table = read_table(path, expect=expect, sheet=sheet)
        text = _named(table, text_column) if text_column else _text_column(table)
        id_ = _named(table, id_column) if id_column else table.find("id")
        file = None if path == source else path.relative_to(source).as_posix()
        for number, cells, error in table:
            identifier = cells.get(id_, number) if id_ else number
            value, fault = cell_text(cells.pop(text, None))
            if id_:
                cells.pop(id_, None)
            if file:
                cells.setdefault("source_file", file)
            yield Review(identifier, value, cells, error or fault)


def input_files(source: Path) -> list[Path]:
    if not source.is_dir():
        return [source]
    # Hidden files, Spark's markers and Excel's locks are not data.
    files = sorted(
        path
        for path in source.rglob("*")
        if not path.is_dir()
        and not any(
            part.startswith((".", "_", "~$")) for part in path.relative_to(source).parts
        )
    )
    if not files:
        raise ValueError(f"{source} has no files in it.")
    return files


def _named(table: Table, name: str) -> str:
    if (column := table.find(name)) is None:
        raise ValueError(f"{table.name} has no column {name!r}. {_listing(table)}")
    return column


def _text_column(table: Table) -> str:
    if column := table.find("text"):
        return column
    likely = [column for name in TEXT_COLUMNS if (column := table.find(name))]
    if len(likely) != 1:
        raise ValueError(
            f"It is not clear which column of {table.name} holds the text. "
            f"{_listing(table)} Name one with --text-column."
        )
    return likely[0]


def _listing(table: Table) -> str:
    shown = ", ".join(repr(column[:60]) for column in table.columns[:100])
    return f"Its columns are {shown or 'none'}."
