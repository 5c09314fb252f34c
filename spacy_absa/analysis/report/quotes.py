"""Sentences from reviews that show a topic's main reasons."""

import random
import re
from collections.abc import Iterable, Iterator
from itertools import groupby
from typing import NamedTuple

from .findings import Finding
from .tally import HeldReview, Tally
from .topic import Topic

MAX_LENGTH = 240

_SENTENCE_END = re.compile(r"(?:[.!?…]+[\"”’)]*(?=\s|$)|[。！？]+|\n|<br ?/?>)\s*")

Stance = tuple[Topic, str]
# A run of text, and its kind of mark.
Piece = tuple[str, str | None]


class Quote(NamedTuple):
    review: HeldReview
    pieces: list[Piece]

    @property
    def text(self) -> str:
        return "".join(words for words, _ in self.pieces)


def choose_quotes(
    tally: Tally, stances: Iterable[Stance], limit: int
) -> dict[Stance, list[Quote]]:
    """A quote for each of the top reasons, and any others if there are too few.

    They are drawn at random: the model's surest would hide how often it is wrong.
    """
    pools: dict[Stance, list[tuple[HeldReview, Finding]]] = {s: [] for s in stances}
    for review in tally.held:
        for topic, finding in review.findings():
            if (topic, finding.side) in pools:
                pools[topic, finding.side].append((review, finding))
    chosen: dict[Stance, list[Quote]] = {stance: [] for stance in pools}
    used: set[tuple[str, str]] = set()
    for (topic, side), pool in pools.items():
        random.Random(0).shuffle(pool)
        quotes = chosen[topic, side]
        reasons = [key for key, _ in tally.top_reasons(topic, side)[:limit]]
        for reason in [*reasons, *[None] * limit]:
            fresh = (q for q in _quotes(pool, reason) if (side, q.text) not in used)
            if len(quotes) < limit and (quote := next(fresh, None)):
                quotes.append(quote)
                used.add((side, quote.text))
    return chosen


def excerpt(text: str, finding: Finding) -> list[Piece] | None:
    """The finding's sentence from its start, or None if its words lie too far in."""
    start, end = finding.passage or (0, len(text))
    if marks := finding.marks():
        first, last = min(mark[0] for mark in marks), max(mark[1] for mark in marks)
        reach = max(min(start, first), last - MAX_LENGTH - 1)
        ends = _SENTENCE_END.finditer(text, reach, first + 1)
        start = max([min(start, first), *(e.end() for e in ends if e.end() <= first)])
        if last - start > MAX_LENGTH:
            return None
        stop = _SENTENCE_END.search(text, last, min(end, start + MAX_LENGTH + 1))
        end = max(last, stop.end() if stop else end)
    else:
        last = start + 1
    is_cut = end - start > MAX_LENGTH
    if is_cut:
        # Cut between words where there is a space, which Chinese lacks.
        space = text.rfind(" ", max(last, start + MAX_LENGTH - 20), start + MAX_LENGTH)
        end = space if space > 0 else start + MAX_LENGTH
    pieces = _marked(text[start:end].rstrip(), finding, start)
    return [*pieces, ("…", None)] if is_cut else pieces


def _marked(words: str, finding: Finding, offset: int) -> list[Piece]:
    kinds: dict[int, str] = {}
    for reason in finding.reasons:
        kinds |= dict.fromkeys(range(reason.start, reason.end), "reason")
    for term in finding.terms:
        kinds |= dict.fromkeys(range(*term), "term")
    runs = groupby(enumerate(words, offset), key=lambda pair: kinds.get(pair[0]))
    return [("".join(char for _, char in run), kind) for kind, run in runs]


def _quotes(
    pool: list[tuple[HeldReview, Finding]], reason: str | None
) -> Iterator[Quote]:
    for review, finding in pool:
        gives_it = reason is None or any(r.key == reason for r in finding.reasons)
        if gives_it and (pieces := excerpt(review.text, finding)):
            yield Quote(review, pieces)
