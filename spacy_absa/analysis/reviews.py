"""Turn a table, a file or a folder of files into reviews."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, islice
from pathlib import Path
from typing import Any, NamedTuple, Unpack

from ..data.tables.json_files import mend
from ..data.tables.nested import flatten, without
from ..data.tables.reading import Table, TableOptions, read_table
from ..data.tables.rows import SAMPLE_ROWS
from ..limits import MAX_TEXT_LENGTH
from .columns import (
    BODY_NAMES,
    TextColumn,
    guess_columns,
    named_column,
    prose_columns,
    side_of,
)
from .passages import CONS, PROS, Passage, join_cells

Names = str | Sequence[str] | None
Notify = Callable[[str], None]


class Review(NamedTuple):
    """`passages` is empty where the text is one cell that takes no side."""

    id: Any
    text: str
    meta: dict[str, Any]
    error: str | None
    passages: Sequence[Passage] = ()


class ReadOptions(TableOptions, total=False):
    text_column: Names
    pros_column: Names
    cons_column: Names
    id_column: str | None


@dataclass(frozen=True)
class Layout:
    """The columns that make up a table's reviews, and a note that names them."""

    texts: list[TextColumn]
    id: str | None
    note: str

    @property
    def used(self) -> set[str | None]:
        """Those that are left out of a review's `meta`."""
        return {self.id, *(column.name for column in self.texts if not column.stays)}


def read_reviews(
    source: str | Path,
    *,
    notify: Notify = lambda note: None,
    **options: Unpack[ReadOptions],
) -> Iterator[Review]:
    """Every row, in order. Rows from a folder get their file's name in `meta`.

    `notify` is told which columns are read, once for each different choice.
    """
    if unknown := options.keys() - ReadOptions.__annotations__.keys():
        raise TypeError(f"There is no option {', '.join(sorted(unknown))}.")
    source, told = Path(source), set()
    # A column's number is no name: a rating in the first row would pass for a header.
    named = [name for name, _ in _asked(options) if not name.isdecimal()]
    expect = named or [*BODY_NAMES, "pros", "cons"]
    for path in input_files(source):
        table = read_table(path, expect=expect, **options)  # type: ignore[misc]
        layout = find_layout(table, options)
        if layout.note not in told:
            told.add(layout.note)
            notify(f"{table.name}: {layout.note}")
        for review in table_reviews(table, layout):
            if path != source:
                name = path.relative_to(source).as_posix()
                review.meta.setdefault("source_file", name)
            yield review


def find_layout(table: Table, options: ReadOptions) -> Layout:
    head = list(islice(table.rows, SAMPLE_ROWS))
    table.rows = chain(head, table.rows)
    flat = [flatten(row.cells) for row in head]
    sample = {column: [row.get(column) for row in flat] for column in table.columns}
    sides = {named_column(table, name): side for name, side in _asked(options)}
    texts = [TextColumn(c, side or side_of(table, c)) for c, side in sides.items()]
    unread = []
    if not texts:
        texts = guess_columns(table, sample)
        names = {column.name for column in texts}
        unread = [column for column in prose_columns(sample) if column not in names]
    id_name = options.get("id_column")
    id_ = named_column(table, id_name) if id_name else table.find("id")
    return Layout(texts, id_, _describe(texts, unread, table.encoding))


def table_reviews(table: Table, layout: Layout) -> Iterator[Review]:
    used = layout.used
    for number, cells, error in table:
        flat = flatten(cells)
        joined = []
        for name, side, _ in layout.texts:
            cell, fault = cell_text(flat.get(name, cells.get(name)))
            joined.append((name, side, cell))
            error = error or fault
        text, passages = join_cells(joined)
        text, fault = cell_text(text)
        error = error or fault
        is_plain = error or (len(passages) == 1 and not passages[0].side)
        id_ = flat.get(layout.id, cells.get(layout.id, number)) if layout.id else number
        yield Review(
            id_, text, without(cells, used), error, () if is_plain else passages
        )


def cell_text(value: Any) -> tuple[str, str | None]:
    """The text in a cell, or an empty one and the reason why there is none."""
    # NaN and pandas' NA, told by name so as not to import pandas, are missing texts.
    if value is None or (not isinstance(value, str) and str(value) in ("nan", "<NA>")):
        return "", None
    if isinstance(value, (list, dict)):
        return "", f"The text is a {type(value).__name__}, not a string."
    try:
        text = value.decode() if isinstance(value, bytes) else str(value)
    except UnicodeDecodeError:
        return "", "The text is not UTF-8."
    if len(text) > MAX_TEXT_LENGTH:
        return "", (
            f"The text has {len(text):,} characters, and the limit is "
            f"{MAX_TEXT_LENGTH:,}. Split it into several rows."
        )
    return mend(text), None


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


def _asked(options: ReadOptions) -> list[tuple[str, str | None]]:
    """The columns that the user named, each with the side that they gave it."""
    given = {
        None: options.get("text_column"),
        PROS: options.get("pros_column"),
        CONS: options.get("cons_column"),
    }
    return [
        (str(name), side)
        for side, names in given.items()
        if names is not None
        for name in ([names] if isinstance(names, str | int) else names)
    ]


def _describe(texts: list[TextColumn], unread: list[str], encoding: str | None) -> str:
    names = [
        f"{name!r} (as {side.lower()})" if side else repr(name)
        for name, side, _ in texts
    ]
    note = f"reading the text from {', '.join(names)}"
    note += "." if encoding in (None, "utf-8") else f", encoded as {encoding}."
    if unread:
        note += f" Not read, though it looks like text: {', '.join(map(repr, unread))}."
    return note
