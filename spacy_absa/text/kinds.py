"""The part that a token can play in dividing a text."""

import re
import unicodedata
from enum import Enum, auto
from functools import lru_cache

from .emoji import emoji_name
from .markup import HARD_BREAK


class Kind(Enum):
    PARAGRAPH = auto()
    BREAK = auto()  # of a line, on purpose
    NEWLINE = auto()  # which may only wrap a sentence
    SPACE = auto()
    DOT = auto()  # with no space after it, as in 3.5
    STOP = auto()
    CLOSER = auto()  # a closing bracket or quote
    QUOTE = auto()  # which may open or close
    COLON = auto()
    BULLET = auto()
    NUMBER = auto()  # small enough to number an item
    EMOJI = auto()
    CAPITALISED = auto()
    WORD = auto()
    OTHER = auto()


# Tuples, as hashing an Enum is slow.
WORDS = (Kind.WORD, Kind.CAPITALISED, Kind.NUMBER)
STOPS = (Kind.STOP, Kind.DOT)
LINE_ENDS = (Kind.NEWLINE, Kind.BREAK, Kind.PARAGRAPH)

_SHAPES = {
    Kind.PARAGRAPH: r"\s*\n\s*\n\s*|\s*\u2029\s*",
    Kind.BREAK: rf"\s*{HARD_BREAK}\s*",
    Kind.NEWLINE: r"\s*[\n\r]\s*",
    Kind.SPACE: r"\s*",
    Kind.DOT: r"\.",
    Kind.STOP: r"(?:\.|[!?。！？؟।]+) ?",
    Kind.CLOSER: r"[)\]”’»）」』] ?|[\"'] ",
    Kind.QUOTE: r"[\"']",
    Kind.COLON: r"[:：] ?",
    Kind.BULLET: r"[-+*•·–—] ?",
    Kind.NUMBER: r"\d{1,2} ?",
}


@lru_cache(maxsize=1 << 13)
def kind_of(token: str) -> Kind:
    """`token` includes the space after it."""
    for kind, shape in _SHAPES.items():
        if re.fullmatch(shape, token):
            return kind
    if emoji_name(token.strip()) is not None:
        return Kind.EMOJI
    if any(map(str.isalnum, token)):
        is_capitalised = token[0].isupper() and not token.isupper()
        return Kind.CAPITALISED if is_capitalised else Kind.WORD
    is_symbol = unicodedata.category(token[0]) in ("So", "Sk", "Mn")
    return Kind.EMOJI if is_symbol else Kind.OTHER
