"""Offsets as browsers count them, where an emoji is two units and not one."""

import re
from bisect import bisect_left
from collections.abc import Iterable
from enum import IntEnum
from typing import Any

from ...records import Item
from .labels import Notes, cuts_word, is_offset, same_words

_TWO_UNITS = re.compile("[\U00010000-\U0010ffff]")
_EDGES = ("start", "end")


class Fit(IntEnum):
    """How well a span's offsets suit its text."""

    WRONG = 0
    POSSIBLE = 1
    RIGHT = 2


def to_code_points(
    texts: Iterable[tuple[Any, list[Item]]], notes: Notes, *, usual: bool = False
) -> None:
    """Recount in place the spans of those texts whose offsets are in UTF-16.

    Spans are unchecked, and may have their words in `text`. A text decides for itself
    if one count is right and the other wrong. Otherwise it follows most of the others,
    and failing that `usual`, which says that the format counts in UTF-16.
    """
    affected = []
    for text, spans in texts:
        if not isinstance(text, str) or not _TWO_UNITS.search(text):
            continue
        spans = [s for s in spans if all(is_offset(s.get(e)) for e in _EDGES)]
        recounted = _recount(text, spans)
        if recounted != spans:
            gain = _fit(text, recounted) - _fit(text, spans)
            affected.append((spans, recounted, gain))
    votes = sum(gain for _, _, gain in affected)
    for spans, recounted, gain in affected:
        evidence = gain if abs(gain) == Fit.RIGHT else votes
        is_utf16 = evidence > 0 if evidence else usual
        if is_utf16:
            for span, new in zip(spans, recounted):
                span.update(new)
        unit = "UTF-16" if is_utf16 else "code points"
        if not evidence:
            notes[
                f"texts whose offsets after an emoji are unclear, read as {unit}"
            ] += 1
        elif is_utf16:
            notes["texts whose offsets were counted in UTF-16, recounted"] += 1


def _recount(text: str, spans: list[Item]) -> list[Item]:
    # Where the second unit of each such character lies.
    seconds = [m.end() + n for n, m in enumerate(_TWO_UNITS.finditer(text))]
    return [
        span | {edge: span[edge] - bisect_left(seconds, span[edge]) for edge in _EDGES}
        for span in spans
    ]


def _fit(text: str, spans: list[Item]) -> Fit:
    return min(_span_fit(text, span) for span in spans)


def _span_fit(text: str, span: Item) -> Fit:
    start, end = int(span["start"]), int(span["end"])
    found = text[start:end].strip()
    if start < 0 or end > len(text) or not found:
        return Fit.WRONG
    if isinstance(words := span.get("text"), str) and words.strip():
        return Fit.RIGHT if same_words(found, words) else Fit.WRONG
    if cuts_word(text, start) or cuts_word(text, end):
        return Fit.WRONG
    return Fit.RIGHT if found[0].isalnum() and found[-1].isalnum() else Fit.POSSIBLE
