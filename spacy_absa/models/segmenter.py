"""Decides which stretches of a Doc are read on their own."""

import re
import unicodedata
from collections.abc import Callable, Iterator
from functools import lru_cache
from itertools import accumulate, pairwise
from typing import Literal

from spacy.tokens import Doc
from spacy.util import registry

from ..nn.ranges import Range

# Gives ranges of tokens, in order. Tokens between them are not read.
Segmenter = Callable[[Doc], list[Range]]
Unit = Literal["sentence", "text"]

# The rules are patterns over a string with one letter for each token: the letter of
# the first of these that matches the token and its trailing space.
_KINDS = re.compile(
    r"(?P<p>\s*\n\s*\n\s*|\s*\u2029\s*)"  # paragraph break
    r"|(?P<n>\s*[\n\r\u2028]\s*)"  # line break
    r"|(?P<_>\s+)"
    r"|(?P<d>\.)"  # a dot with no space after it, as in 3.5
    r"|(?P<s>(?:\.|[!?。！？؟।]+) ?)"  # stop
    r"|(?P<c>[)\]”’»）」』] ?|[\"'] )"  # closing bracket or quote
    r"|(?P<q>[\"'])"
    r"|(?P<k>[:：] ?)"
    r"|(?P<b>[-+*•·–—] ?)"  # bullet
    r"|(?P<i>\d{1,2} ?)"  # item number
)
_SENTENCE_END = re.compile(
    r"(?<![np]i)(?<!^i)"  # the dot of "1." at the start of a line ends nothing
    r"(?:s|d(?![ia]))[sd]*+(?:[sdce]|q(?=[np]))*+"
    r"(?!(?<=c)a)"  # "(yum!) and" goes on
    r"|p"
)
_LIST_ITEM = re.compile(r"_*(?:[be]|i[csd])")
_MARKER = re.compile(r"_*(?:b|i[cs])(?=[aA])")
_WORD = re.compile(r"[aAi]")
_WRAPPED_LINE_LENGTH = 8


@registry.misc("spacy-absa.Segmenter.v1")
def build_segmenter(unit: Unit = "sentence") -> Segmenter:
    """Split at sentences and list items, or not at all. The Doc's own sentence
    boundaries are neither read nor set."""
    return split_sentences if unit == "sentence" else keep_whole


def keep_whole(doc: Doc) -> list[Range]:
    return [(0, len(doc))]


def split_sentences(doc: Doc) -> list[Range]:
    kinds = "".join([_kind(token.text_with_ws) for token in doc])
    ends = {match.end() for match in _SENTENCE_END.finditer(kinds)}
    if "n" in kinds:
        ends.update(_line_ends(kinds))
    # Punctuation with no word of its own stays with its neighbour.
    bounds = pairwise([0, *sorted(ends), len(kinds)])
    starts = [start for start, end in bounds if _WORD.search(kinds, start, end)]
    if not starts:
        return []
    return [
        (marker.end() if (marker := _MARKER.match(kinds, start)) else start, end)
        for start, end in pairwise([0, *starts[1:], len(kinds)])
    ]


@lru_cache(maxsize=1 << 13)
def _kind(token: str) -> str:
    """A letter from `_KINDS`, A (capitalised word), a (other word), e (emoji) or o."""
    if (match := _KINDS.fullmatch(token)) and match.lastgroup:
        return match.lastgroup
    if any(map(str.isalnum, token)):
        return "A" if token[0].isupper() and not token.isupper() else "a"
    return "e" if unicodedata.category(token[0]) in ("So", "Sk", "Mn") else "o"


def _line_ends(kinds: str) -> Iterator[int]:
    """The line breaks that end something, unlike those of a wrapped sentence."""
    lines = re.split("[np]", kinds)
    ends = accumulate(len(line) + 1 for line in lines)
    for (line, following), end in zip(pairwise(lines), ends):
        could_go_on = (
            following.startswith("a")
            and not line.endswith("k")
            and not _LIST_ITEM.match(line)
        )
        # A list has several short lines with no stop in them.
        is_prose = (
            len(lines) == 2
            or len(line) >= _WRAPPED_LINE_LENGTH
            or "s" in following
            or "d" in following
        )
        if not (could_go_on and is_prose):
            yield end
