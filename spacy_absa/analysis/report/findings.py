"""The complaints and praise in one record, each with the words that are its own."""

import re
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Callable, Iterator
from functools import lru_cache
from reprlib import repr as short
from typing import NamedTuple

from ...records import Item, Offsets, Record, category_name, offsets
from .names import fold, stem, tidy
from .reasons import Reason, read_reason, reason_key
from .sides import Sides


class Finding(NamedTuple):
    name: str
    side: str
    # The sentence, where the results give one.
    passage: Offsets | None
    terms: tuple[Offsets, ...]
    reasons: tuple[Reason, ...]

    def marks(self) -> list[Offsets]:
        return [*self.terms, *((reason.start, reason.end) for reason in self.reasons)]


class _Opinion(NamedTuple):
    position: int
    category: str
    passage: Offsets | None
    term: Offsets | None
    reason: Reason | None


class FindingReader:
    """Gives each term, category and topic of a record the opinions about it."""

    def __init__(self, record: Record, sides: Sides) -> None:
        self._record, self._text, self._sides = record, record["text"], sides
        self._opinions: dict[str, list[_Opinion]] = defaultdict(list)
        self._about_term: dict[tuple, list[_Opinion]] = defaultdict(list)
        for item in record.get("opinions") or ():
            for side in sides[item["polarity"]]:
                opinion = self._read_opinion(item)
                self._opinions[side].append(opinion)
                self._about_term[opinion.term, side].append(opinion)
        for opinions in self._opinions.values():
            opinions.sort(key=_position)

    def terms(self, source: str) -> Iterator[Finding]:
        for item, side in self._verdicts(source):
            span = item if source == "terms" else item.get("term")
            if span and (name := self._words(span)):
                linked = self._about_term.get((offsets(span), side), [])
                passage = linked[0].passage if linked else None
                reasons = _reasons(linked, name)
                yield Finding(name, side, passage, (offsets(span),), reasons)

    def categories(self, source: str) -> Iterator[Finding]:
        if source == "opinions":
            for side, opinions in self._opinions.items():
                for opinion in filter(lambda o: o.category, opinions):
                    yield _finding(opinion.category, side, opinion.passage, [opinion])
            return
        yield from self._linked(source, _category)

    def topics(self, source: str) -> Iterator[Finding]:
        return self._linked(source, category_name)

    def _linked(
        self, source: str, name_of: Callable[[Item], str | None]
    ) -> Iterator[Finding]:
        """An opinion goes to the category that it names. Where it names another, as it
        does for all of the user's topics, its place in the sentence decides."""
        rivals: dict[tuple[Offsets | None, str], dict[str, Item]] = defaultdict(dict)
        for item, side in self._verdicts(source):
            if name := name_of(item):
                rivals[_passage(item), side][name] = item
        for (passage, side), items in rivals.items():
            near, names = self._within(passage, side), set(map(fold, items))
            free = [opinion for opinion in near if fold(opinion.category) not in names]
            for name, item in items.items():
                linked = [o for o in near if fold(o.category) == fold(name)]
                linked += [o for o in free if self._is_about(o, name, item)]
                if len(near) == len(items) == 1:
                    linked = near
                yield _finding(name, side, passage, linked)

    def _verdicts(self, source: str) -> Iterator[tuple[Item, str]]:
        for item in self._record.get(source) or ():
            for side in self._sides[item["polarity"]]:
                yield item, side

    def _read_opinion(self, item: Item) -> _Opinion:
        term, words = item.get("term"), item.get("opinion")
        for span in filter(None, (term, words)):
            self._words(span)
        return _Opinion(
            (words or term or item).get("start", 0),
            _category(item),
            _passage(item),
            offsets(term) if term else None,
            read_reason(self._text, offsets(words)) if words else None,
        )

    def _within(self, passage: Offsets | None, side: str) -> list[_Opinion]:
        opinions = self._opinions[side]
        if passage is None:
            return opinions
        first, last = (bisect_left(opinions, end, key=_position) for end in passage)
        return opinions[first:last]

    def _is_about(self, opinion: _Opinion, name: str, item: Item) -> bool:
        term = self._text[slice(*opinion.term)] if opinion.term else ""
        if _stems(term) & _stems(name):
            return True
        # Only the heaviest evidence is trusted: the rest lands on unrelated words.
        if not (evidence := item.get("evidence")):
            return False
        start, end = offsets(max(evidence, key=_weight))
        words = opinion.reason and (opinion.reason.start, opinion.reason.end)
        spans = filter(None, (opinion.term, words))
        return any(first < end and start < last for first, last in spans)

    def _words(self, span: Item) -> str:
        words = self._text[span["start"] : span["end"]]
        found = span.get("text", words)
        if found != words and tidy(str(found)) != tidy(words):
            raise ValueError(
                f"The text of review {self._record.get('id')} has changed since it was "
                f"analysed: {short(words)} stands where {short(found)} was found. "
                "Run `spacy-absa analyze` again."
            )
        return tidy(words)


def _category(item: Item) -> str:
    return "#".join(map(tidy, (category_name(item) or "").split("#")))


def _finding(
    name: str, side: str, passage: Offsets | None, linked: list[_Opinion]
) -> Finding:
    terms = tuple(opinion.term for opinion in linked if opinion.term)
    return Finding(name, side, passage, terms, _reasons(linked, name))


def _reasons(opinions: list[_Opinion], name: str) -> tuple[Reason, ...]:
    """`delayed` is no reason for a complaint about delays."""
    reasons = (opinion.reason for opinion in opinions if opinion.reason)
    return tuple(reason for reason in reasons if reason.key != reason_key(name))


def _passage(item: Item) -> Offsets | None:
    return None if item.get("start") is None else offsets(item)


def _position(opinion: _Opinion) -> int:
    return opinion.position


def _weight(span: Item) -> float:
    weight = span.get("weight")
    return weight if isinstance(weight, int | float) else 0.0


@lru_cache(maxsize=2**14)
def _stems(name: str) -> frozenset[str]:
    return frozenset(map(stem, re.findall(r"[^\W_]{3,}", fold(name)))) - {"and", "the"}
