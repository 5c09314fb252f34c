"""Change a text's spaces, such as those that tokenising put in, and keep its spans."""

import re
from bisect import bisect_left

from ...records import Item, Record
from .labels import UNSPACED

_AROUND_CHARACTERS = re.compile(rf"(?<=[{UNSPACED}]) | (?=[{UNSPACED}])")
_AROUND_PUNCTUATION = re.compile(
    r"""
      [ ](?=[.,!?;:%)"](?:[ .,!?]|$))
    | (?<=\d)[ ](?=[.,:]\d)
    | (?<=\w)[ ](?=(?:n't|'(?:t|s|m|d|re|ve|ll))\b)
    | (?<=[($])[ ]
    | (?<=\w)[ ](?=[-/]\w)
    """,
    re.VERBOSE | re.IGNORECASE,
)


def join_characters(record: Record) -> Record:
    """The text and terms of a Chinese record, with no spaces between characters."""
    return _remove(_AROUND_CHARACTERS, record)


def join_punctuation(record: Record) -> Record:
    """The text and terms of an English record, with "don 't ." as "don't."."""
    return _remove(_AROUND_PUNCTUATION, record)


def respace(span: Item, old: str, new: str) -> Item:
    """The same words in `new`, which differs from `old` only in white space."""
    places = [index for index, char in enumerate(new) if not char.isspace()]
    start, end = (len("".join(old[: span[key]].split())) for key in ("start", "end"))
    return {"start": places[start], "end": places[end - 1] + 1}


def _remove(spaces: re.Pattern[str], record: Record) -> Record:
    gone = [match.start() for match in spaces.finditer(record["text"])]
    terms = [
        term
        | {key: term[key] - bisect_left(gone, term[key]) for key in ("start", "end")}
        for term in record["terms"]
    ]
    return {"text": spaces.sub("", record["text"]), "terms": terms}
