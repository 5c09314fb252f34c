"""Short excerpts of reviews, with the words that matter marked."""

from collections.abc import Iterator
from itertools import groupby
from typing import NamedTuple

from ...records import Offsets

MAX_LENGTH = 240
MAX_MARKS = 8

Mark = tuple[int, int, str]


class Quote(NamedTuple):
    score: float
    review: int
    text: str
    marks: tuple[Mark, ...]

    def repeats(self, other: "Quote") -> bool:
        return self.review == other.review or self.text == other.text

    def pieces(self) -> Iterator[tuple[str, str | None]]:
        """Runs of text, each with its kind of mark. Earlier marks lie on top."""
        kinds: list[str | None] = [None] * len(self.text)
        for start, end, kind in reversed(self.marks):
            kinds[start:end] = [kind] * (end - start)
        for run_kind, run in groupby(zip(self.text, kinds), key=lambda pair: pair[1]):
            yield "".join(char for char, _ in run), run_kind


def excerpt(
    text: str, passage: Offsets, marks: list[Mark]
) -> tuple[str, tuple[Mark, ...]]:
    """The passage, shortened around the first mark, and the marks moved to match."""
    start, end = passage
    if end - start > MAX_LENGTH:
        first, last = marks[0][:2] if marks else (start, start)
        left = first - max(MAX_LENGTH - (last - first), 0) // 2
        start = max(start, min(left, end - MAX_LENGTH))
        end = start + MAX_LENGTH
        # Cut between words where there is a space nearby, which Chinese lacks.
        if start > passage[0]:
            start = text.find(" ", start, min(start + 20, first)) + 1 or start
        if end < passage[1]:
            space = text.rfind(" ", max(end - 20, last), end)
            end = space if space > start else end
    before = "…" if start > passage[0] else ""
    after = "…" if end < passage[1] else ""
    shift = len(before) - start
    moved = [
        (max(first, start) + shift, min(last, end) + shift, kind)
        for first, last, kind in marks
        if max(first, start) < min(last, end)
    ]
    return before + text[start:end] + after, tuple(moved[:MAX_MARKS])
