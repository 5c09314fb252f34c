"""Opinion words as phrases that can stand alone, such as `not comfortable`."""

import re
from functools import lru_cache
from typing import NamedTuple

from ...records import Offsets
from .names import MAX_NAME, fold, stem, tidy

# How far a phrase may grow to take in its negation, or the word that it lacks.
REACH = 3

_WORD = re.compile(r"[\w'’]+")
_CLAUSE_END = re.compile(r"[^\w'’ \t-]| - |\b(?:but|and|or|because|though)\b", re.I)
_NEGATION = re.compile(r"not|no|never|hardly|barely|without|cannot|\w+n't")
_ARTICLES = frozenset({"a", "an", "the"})
_INTENSIFIERS = frozenset(
    {"very", "really", "so", "quite", "extremely", "absolutely", "incredibly"}
    | {"particularly", "especially", "totally", "utterly", "super", "rather"}
)
_JOINING = frozenset(
    {"to", "of", "in", "on", "at", "by", "for", "with", "than", "as", "and", "or"}
    | {"but", "that", "it", "is", "are", "was", "were", "be", "been", "i", "we"}
    | {"do", "does", "did", "can", "could", "would", "will", "has", "have", "had"}
)
# These say nothing without the word that follows them.
_INCOMPLETE = frozenset(
    {"too", "lack", "lots", "much", "many", "more", "less", "enough", "any", "keeps"}
)


class Reason(NamedTuple):
    """`key` is shared by phrases that differ only in the forms of their words."""

    key: str
    phrase: str
    start: int
    end: int


def read_reason(text: str, span: Offsets) -> Reason | None:
    """The whole phrase around some opinion words, or None if they say nothing."""
    start, end = span
    if end - start > 2 * MAX_NAME:
        return None
    if not _has_content(text[start:end]):
        end = _completed(text, start, end)
    start = _negated(text, start)
    words = fold(tidy(text[start:end])).split()
    words = [word for word in words if word not in _INTENSIFIERS]
    while words and (words[0] in _ARTICLES or words[0] in ("and", "but", "or")):
        words.pop(0)
    while words and (words[-1] in _ARTICLES or words[-1] in _JOINING):
        words.pop()
    if not _has_content(phrase := " ".join(words)):
        return None
    return Reason(reason_key(phrase), phrase, start, end)


@lru_cache(maxsize=2**16)
def reason_key(phrase: str) -> str:
    """Shared by `wasn't working` and `did not work`."""
    words = ["not" if w.endswith("n't") else w for w in fold(phrase).split()]
    return " ".join(stem(word) for word in words if word not in _JOINING)


def _is_content(word: str) -> bool:
    lists = (_ARTICLES, _INTENSIFIERS, _JOINING, _INCOMPLETE)
    return not any(word in words for words in lists) and not _NEGATION.fullmatch(word)


def _has_content(phrase: str) -> bool:
    # A bare number is no verdict, but `1/5` and an emoji are.
    words = (word.strip(".,!?") for word in fold(phrase).split())
    return any(word and not word.isdigit() and _is_content(word) for word in words)


def _completed(text: str, start: int, end: int) -> int:
    """Where `no`, `not` or `lack of` ends once it has the word that it is about."""
    words = fold(text[start:end]).split()
    if not any(word in _INCOMPLETE or _NEGATION.fullmatch(word) for word in words):
        return end
    clause = _CLAUSE_END.split(text[end : end + MAX_NAME], maxsplit=1)[0]
    following = list(_WORD.finditer(clause))[:REACH]
    return next((end + w.end() for w in following if _is_content(fold(w[0]))), end)


def _negated(text: str, start: int) -> int:
    """Where `comfortable` starts in `not very comfortable`."""
    clause = _CLAUSE_END.split(text[max(start - MAX_NAME, 0) : start])[-1]
    for match in reversed(list(_WORD.finditer(clause))[-REACH:]):
        if _NEGATION.fullmatch(word := fold(match[0])):
            return start - len(clause) + match.start()
        if _is_content(word):
            break
    return start
