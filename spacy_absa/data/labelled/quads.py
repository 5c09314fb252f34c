"""The formats that link terms to opinion words in tokenised text, one text a line."""

import ast
import re
from bisect import bisect_left
from collections.abc import Callable, Iterator
from difflib import get_close_matches
from pathlib import Path
from reprlib import repr as short
from typing import Any

from ...records import Item, Offsets
from ..tables.lines import numbered_lines
from .labels import (
    LabelledFile,
    Notes,
    Problems,
    check_length,
    linked_record,
    make_span,
    read_category,
    read_polarity,
)

ACOS_QUAD = re.compile(r"(-?\d+),(-?\d+) (\S+) ([012]) (-?\d+),(-?\d+)")
_ALL_KEYS = ("terms", "triples", "opinions")
# In characters. The search for similar tokens is too slow for more than a sentence.
_LONGEST_FOR_SIMILAR = 1000


def read_asqp(path: Path) -> LabelledFile:
    """`text####[[term, category, polarity, opinion], ...]`, with no offsets."""
    return _read(path, "####", _asqp_links, _ALL_KEYS)


def read_acos(path: Path) -> LabelledFile:
    """A text, then tab-separated `start,end CATEGORY polarity start,end` items."""
    return _read(path, "\t", _acos_links, _ALL_KEYS)


def read_dmaste(path: Path) -> LabelledFile:
    """`text####[([first, last], [first, last], 'POS'), ...]####domain`."""
    return _read(path, "####", _dmaste_links, ("terms", "opinions"))


def _read(
    path: Path,
    separator: str,
    read_links: Callable[[str, str, Notes], Iterator[Item]],
    keys: tuple[str, ...],
) -> LabelledFile:
    result = LabelledFile()
    with Problems(path) as problems:
        for number, line in numbered_lines(path):
            with problems.at(f"line {number}"):
                check_length(len(line))
                text, found, labels = line.partition(separator)
                if not found:
                    raise ValueError(f"expected {separator!r} between text and labels.")
                links = list(read_links(text, labels, result.notes))
                result.records.append(linked_record(text, links, keys, result.notes))
    return result


def _link(term: Item | None, opinion: Item | None, name: str, value: Any) -> Item:
    category = read_category("#".join(name.upper().split(maxsplit=1)))
    polarity = read_polarity(value)
    return {"term": term, "opinion": opinion, **category, "polarity": polarity}


def _literal_list(source: str) -> list[Any]:
    try:
        value = ast.literal_eval(source.strip())
    except (SyntaxError, ValueError, TypeError, MemoryError, RecursionError):
        value = None
    if not isinstance(value, list):
        raise ValueError(f"the labels {short(source)} are not a Python list.")
    return value


def _tokens(text: str) -> list[Offsets]:
    return [match.span() for match in re.finditer(r"\S+", text)]


def _token_span(text: str, tokens: list[Offsets], start: int, end: int) -> Item:
    if not 0 <= start < end <= len(tokens):
        raise ValueError(f"a span lies outside the text's {len(tokens)} tokens.")
    return make_span(text, tokens[start][0], tokens[end - 1][1])


def _acos_links(text: str, labels: str, notes: Notes) -> Iterator[Item]:
    tokens = _tokens(text)

    def span(start: str, end: str) -> Item | None:
        if start == end:
            notes["empty spans, read as implicit"] += start != "-1"
            return None
        return _token_span(text, tokens, int(start), int(end))

    for label in labels.strip().split("\t"):
        quad = ACOS_QUAD.fullmatch(label.strip())
        if not quad:
            raise ValueError(f"{short(label)} is not like '0,1 FOOD#QUALITY 2 3,4'.")
        polarity = ("negative", "neutral", "positive")[int(quad[4])]
        yield _link(span(quad[1], quad[2]), span(quad[5], quad[6]), quad[3], polarity)


def _dmaste_links(text: str, labels: str, notes: Notes) -> Iterator[Item]:
    tokens = _tokens(text)

    def span(indices: Any) -> Item | None:
        match indices:
            case [-1]:
                return None
            case [int()] | [int(), *_, int()]:
                return _token_span(text, tokens, indices[0], indices[-1] + 1)
        raise ValueError(f"{short(indices)} is not a list of token numbers.")

    for label in _literal_list(labels.partition("####")[0]):
        match label:
            case [term, opinion, polarity]:
                yield _link(span(term), span(opinion), "", polarity)
            case _:
                raise ValueError(f"{short(label)} is not like ([1], [3, 4], 'POS').")


def _asqp_links(text: str, labels: str, notes: Notes) -> Iterator[Item]:
    for label in _literal_list(labels):
        match label:
            case [str(term), str(category), str(polarity), str(opinion)]:
                spans = _closest(
                    _places(text, term, notes), _places(text, opinion, notes)
                )
                yield _link(*spans, category, polarity)
            case _:
                raise ValueError(
                    f"{short(label)} is not [term, category, polarity, opinion]."
                )


def _places(text: str, words: str, notes: Notes) -> list[Item]:
    """Everywhere that `words` stand: as whole tokens, or failing that, nearly so."""
    if words == "NULL":
        return []
    pattern = re.escape(words.strip())
    found = list(re.finditer(rf"(?<!\S){pattern}(?!\S)", text))
    if not found:
        found = list(re.finditer(rf"(?<!\w){pattern}(?!\w)", text, re.IGNORECASE))
        notes["strings found only inside a token or in another case"] += bool(found)
    if not found and (similar := _similar_tokens(text, words)):
        notes["misspelt strings, placed on the most similar tokens"] += 1
        return _places(text, similar, notes)
    if not found or not pattern:
        raise ValueError(f"{short(words)} is not in the text. Spell it as it is there.")
    repeated = len(found) > 1
    notes["repeated strings, placed at the closest term and opinion"] += repeated
    return [make_span(text, *match.span()) for match in found]


def _similar_tokens(text: str, words: str) -> str | None:
    """ASQP has "can't be beat" where its text has "ca n't be beat", and the like."""
    if len(text) > _LONGEST_FOR_SIMILAR or len(words) > _LONGEST_FOR_SIMILAR / 10:
        return None
    tokens, size = _tokens(text), len(words.split())
    runs = {
        text[start:end]
        for index, (start, _) in enumerate(tokens)
        for _, end in tokens[index + max(size - 2, 0) : index + size + 1]
    }
    return next(iter(get_close_matches(words, runs - {"NULL"}, n=1, cutoff=0.8)), None)


def _closest(
    terms: list[Item], opinions: list[Item]
) -> tuple[Item | None, Item | None]:
    """The term and opinion with the least text between them; on a tie, the first."""
    if not terms or not opinions:
        return next(iter(terms), None), next(iter(opinions), None)
    pairs = []
    for term in terms:
        index = bisect_left(opinions, term["start"], key=lambda span: span["start"])
        pairs += [(term, other) for other in opinions[max(index - 1, 0) : index + 1]]
    return min(pairs, key=lambda pair: _gap(*pair))


def _gap(one: Item, other: Item) -> int:
    return max(one["start"], other["start"]) - min(one["end"], other["end"])
