"""A Doc as the networks see it, worked out once for all of them."""

from functools import lru_cache
from typing import NamedTuple
from weakref import WeakKeyDictionary

from spacy.tokens import Doc

from ..nn.ranges import Range
from .emoji import emoji_name
from .headings import find_headings
from .markup import normalize, spell_tokens
from .segmenter import Segmenter

_MARKUP = frozenset("<>[]{}$=")


class Reading(NamedTuple):
    """The tokens that are read, which are called rows, and their segments."""

    # For each row:
    words: list[str]
    starts: list[int]
    ends: list[int]
    token_indices: list[int]
    spaced: list[bool]  # whether a space is read after it
    # For each segment:
    segments: list[Range]
    headings: list[str]


_readings: WeakKeyDictionary[Doc, tuple[Segmenter, bytes, Reading]]
_readings = WeakKeyDictionary()


@lru_cache(maxsize=1 << 13)
def is_word(token: str) -> bool:
    """Whether it could be, or end, a term: not punctuation, an emoji or markup."""
    has_letters = any(map(str.isalnum, token))
    return has_letters and _MARKUP.isdisjoint(token) and emoji_name(token) is None


def read(doc: Doc, segmenter: Segmenter) -> Reading:
    tokens = doc.to_array("ORTH").tobytes()  # to notice retokenising
    known = _readings.get(doc)
    if known is None or known[:2] != (segmenter, tokens):
        known = _readings[doc] = segmenter, tokens, _read(doc, segmenter)
    return known[2]


def _read(doc: Doc, segmenter: Segmenter) -> Reading:
    reading = Reading([], [], [], [], [], [], [])
    tokens = spell_tokens(doc)
    offsets = doc.to_array(["IDX", "LENGTH"]).tolist()
    segments = segmenter(doc)
    for (first, last), heading in zip(segments, find_headings(tokens, segments)):
        first_row = len(reading.words)
        for i in range(first, last):
            if word := normalize(tokens[i]):
                start, length = offsets[i]
                reading.words.append(word)
                reading.starts.append(start)
                reading.ends.append(start + length)
                reading.token_indices.append(i)
                reading.spaced.append(tokens[i][-1].isspace())
            elif tokens[i] and reading.spaced:
                reading.spaced[-1] = True
        if len(reading.words) > first_row:
            reading.segments.append((first_row, len(reading.words)))
            reading.headings.append(heading)
    return reading
