"""A review made of several cells, or of one that holds pros or cons.

The pipeline reads each cell alone, so that every finding has one column. It gets pros
and cons under a heading, which is no part of the user's text or of the results.
"""

import re
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from ..records import LABEL_KEYS, Item, Record, category_name

PROS, CONS = "Pros", "Cons"
SOURCE_COLUMN = "source_column"
SOURCE_COLUMNS = "source_columns"

_SEPARATOR = "\n\n"
_PARAGRAPH_END = re.compile(r"\r?\n\s*\n|(?:<br ?/?>\s*){2,}")
# "No Negative" and "No Positive" are how Booking.com writes an empty answer.
_PLACEHOLDER = re.compile(
    r"[\s.!?-]*+(?:(?:n/?a|nan|null|nil|none|nothing|no (?:negative|positive|pro|con"
    r"|comment|complaint)s?)(?: at all| really| so far)?[\s.!-]*)?",
    re.IGNORECASE,
)


class Passage(NamedTuple):
    """Where a column's cell lies in the review's text."""

    column: str
    side: str | None
    start: int
    end: int

    @property
    def heading(self) -> str:
        return f"{self.side}:\n" if self.side else ""

    def as_read(self, text: str) -> str:
        cell = text[self.start : self.end]
        if not self.side:
            return cell
        if is_placeholder(cell):
            return ""
        # A heading governs one paragraph. The spaces keep the offsets as they are.
        paragraph = _PARAGRAPH_END.sub(lambda end: "\n".ljust(len(end[0])), cell)
        return self.heading + paragraph.lstrip().rjust(len(cell))


def is_placeholder(cell: str) -> bool:
    return bool(_PLACEHOLDER.fullmatch(cell))


def join_cells(
    cells: Iterable[tuple[str, str | None, str]],
) -> tuple[str, list[Passage]]:
    """The text of each (column, side, cell), with an empty line between them."""
    text, passages = "", []
    for column, side, cell in cells:
        text += _SEPARATOR if text and cell else ""
        passages.append(Passage(column, side, len(text), len(text) + len(cell)))
        text += cell
    return text, passages


def merge(passages: Sequence[Passage], annotations: list[Record]) -> Record:
    """What was found in each passage, with offsets into the review's text."""
    merged: Record = {}
    for passage, found in zip(passages, annotations, strict=True):
        source = {SOURCE_COLUMN: passage.column} if len(passages) > 1 else {}
        for key in filter(found.__contains__, LABEL_KEYS):
            merged.setdefault(key, []).extend(
                item | source if item["polarity"] else item
                for item in _moved(found[key], passage)
            )
    if "categories" in merged:
        merged["categories"] = _unmentioned_once(merged["categories"])
    return merged


def _moved(items: list[Item], passage: Passage) -> Iterator[Item]:
    """Without what lies in the heading."""
    skipped = len(passage.heading)
    shift = passage.start - skipped
    for item in items:
        span = item.get("term") or item
        if "end" in span and span["end"] <= skipped:
            continue
        moved = dict(item)
        if "start" in item:
            moved["start"] = max(item["start"], skipped) + shift
            moved["end"] = item["end"] + shift
        for name in ("term", "opinion"):
            if item.get(name):
                moved[name] = next(_moved([item[name]], passage), None)
        if "evidence" in item:
            moved["evidence"] = list(_moved(item["evidence"], passage))
        yield moved


def _unmentioned_once(items: list[Item]) -> list[Item]:
    """A category is not mentioned only if no passage mentions it."""
    mentioned = [item for item in items if item["polarity"]]
    closest = {
        category_name(item): item
        for item in sorted(items, key=lambda item: item.get("mention", 0))
    }
    names = dict.fromkeys(map(category_name, items))
    found = set(map(category_name, mentioned))
    return mentioned + [closest[name] for name in names if name not in found]
