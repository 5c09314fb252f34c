"""Decide which columns of a table hold the review."""

import re
from collections.abc import Sequence
from typing import Any, NamedTuple

from ..data.tables.rows import Table, column_key
from .passages import CONS, PROS, is_placeholder

BODY_NAMES = (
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
# The likeliest first, since a bare `title` may be the product's.
TITLE_NAMES = (
    "review_title",
    "review_headline",
    "comment_title",
    "headline",
    "title",
    "summary",
)

_SIDES = {
    PROS: re.compile(
        r"\b(pros|advantages|strengths|positives?|liked|^likes?$|like (most|best)"
        r"|what\b.{0,40}(?<!n't )\b(did|do) (you|u) (like|love|enjoy)(?! (the )?least)"
        r"|went well|ventajas|avantages|vorteile|плюсы|достоинства|ưu điểm|优点)\b"
    ),
    CONS: re.compile(
        r"\b(cons|disadvantages|weaknesses|drawbacks|negatives?|dislike[ds]?"
        r"|(not|(do|did)n.t) (you )?(like|enjoy)d?|(like|enjoy)(e?d)? (the )?least"
        r"|desventajas|contras|inconvénients|nachteile|минусы|недостатки|nhược điểm"
        r"|缺点)\b"
    ),
}
_REVIEW_WORD = re.compile(r"review|comment|feedback|text|opinion|\?")
_REPLY = re.compile(r"\b(reply|owner|developer|translated|translation)\b")
_CODE = re.compile(r"(?=[!-~]*(\d|://))[!-~]+")
_LABELS = {"yes", "no", "y", "true", "false", "positive", "negative", "neutral"}

Sample = dict[str, list[Any]]


class TextColumn(NamedTuple):
    """`side` is set where the column holds what was liked or disliked.

    A title that the user did not ask for stays among the row's other columns too.
    """

    name: str
    side: str | None = None
    stays: bool = False


def named_column(table: Table, name: str) -> str:
    if (column := table.find(name, f"column {name}")) is None:
        raise ValueError(f"{table.name} has no column {name!r}. {_listing(table)}")
    return column


def side_of(table: Table, column: str) -> str | None:
    """Told by the column's name, or the question that a survey asked."""
    words = _words(table.questions.get(column, column))
    sides = [side for side, pattern in _SIDES.items() if pattern.search(words)]
    return sides[0] if len(sides) == 1 else None


def guess_columns(table: Table, sample: Sample) -> list[TextColumn]:
    """A title, a body, and pros and cons: those that the table has."""
    wordy = [column for column in table.columns if _has_words(column, sample[column])]
    sided = [
        TextColumn(column, side)
        for column in wordy
        if (side := side_of(table, column)) and not _is_reply(column)
    ]
    bodies = _named_bodies(table, wordy)
    if bodies:
        # Beside the review, `negative_reason` is more likely somebody's label.
        sided = [column for column in sided if _varies(sample[column.name])]
    titles = [
        column
        for name in TITLE_NAMES
        for column in wordy
        if column_key(column) == column_key(name) and _varies(sample[column])
    ]
    if not bodies:
        taken = [*titles, *(column.name for column in sided)]
        has_sides = any(_filled(sample[column.name]) for column in sided)
        bodies = _unnamed_bodies(table, sample, taken, has_sides)
    if len(bodies) > 1 or not (bodies or sided):
        raise ValueError(
            f"It is not clear which column of {table.name} holds the text. "
            f"{_listing(table)} Name one or several with --text-column."
        )
    title = [
        TextColumn(column, stays=True) for column in titles if column not in bodies
    ]
    return [*title[:1], *map(TextColumn, bodies), *sided]


def prose_columns(sample: Sample) -> list[str]:
    """Those that hold sentences, and not names, labels or the business's replies."""
    return [c for c, cells in sample.items() if _is_prose(cells) and not _is_reply(c)]


def _named_bodies(table: Table, wordy: list[str]) -> list[str]:
    if (column := table.find("text")) in wordy:
        return [column]
    return [column for name in BODY_NAMES if (column := table.find(name)) in wordy]


def _unnamed_bodies(
    table: Table, sample: Sample, taken: list[str], has_sides: bool
) -> list[str]:
    """Columns of sentences. Beside pros and cons, only one whose name gives a hint."""
    prose = prose_columns(sample)
    others = [column for column in prose if column not in taken]
    hinted = [column for column in others if _REVIEW_WORD.search(column.lower())]
    if has_sides:
        return hinted if len(hinted) == 1 else []
    bodies = hinted or others or prose
    if len(bodies) == 1 and not (table.has_sure_names or bodies[0].endswith("?")):
        raise ValueError(
            f"It is not clear whether {table.name} begins with a header or a review. "
            f"{_listing(table)} Name one with --text-column, or add --no-header."
        )
    return bodies


def _is_reply(column: str) -> bool:
    return bool(_REPLY.search(_words(column)))


def _words(name: str) -> str:
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])|[_.\s]+", " ", name[:1000])
    return spaced.strip().lower().replace("’", "'")


def _filled(cells: Sequence[Any]) -> list[str]:
    """Anything but a text counts as a figure."""
    texts = (
        cell[:1000].decode(errors="replace") if isinstance(cell, bytes) else cell
        for cell in cells
        if cell is not None
    )
    strings = (text[:1000].strip() if isinstance(text, str) else "0" for text in texts)
    return [string for string in strings if not is_placeholder(string)]


def _has_words(column: str, cells: Sequence[Any]) -> bool:
    """Whether a column with a likely name holds more than figures, codes and flags.

    One that is empty so far may be filled further down.
    """
    filled = _filled(cells)
    words = [
        cell
        for cell in filled
        if (not cell.isascii() or any(map(str.isalpha, cell)))
        and not _CODE.fullmatch(cell)
        and (cell.lower() not in _LABELS or column_key(column) == "text")
    ]
    return 4 * len(words) >= len(filled)


def _varies(cells: Sequence[Any]) -> bool:
    filled = _filled(cells)
    return not filled or 2 * len(set(filled)) > len(filled)


def _is_prose(cells: Sequence[Any]) -> bool:
    filled = _filled(cells)
    sentences = [cell for cell in filled if _is_sentence(cell)]
    return bool(filled) and 2 * len(sentences) >= len(filled) and _varies(cells)


def _is_sentence(cell: str) -> bool:
    """A name has a capital on every word. Some scripts have no capitals or spaces."""
    caseless = sum(c.isalpha() and c.lower() == c.upper() for c in cell)
    return caseless > 4 or any(word[0].islower() for word in cell.split()[1:])


def _listing(table: Table) -> str:
    shown = ", ".join(repr(column[:60]) for column in table.columns[:100])
    return f"Its columns are {shown or 'none'}."
