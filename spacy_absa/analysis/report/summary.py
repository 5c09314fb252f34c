"""What the page shows. Every list has a limit, which bounds the page's size."""

import heapq
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from datetime import date
from itertools import chain, zip_longest
from typing import NamedTuple

from .dates import read_dates
from .periods import divide
from .quotes import Quote
from .sides import COMPLAINTS, SIDES
from .tally import KINDS, QUOTES, Tally, Topic

RANKED = 20
MAX_GROUPS = 50
MAX_PANELS = 100
LEADING = 3


class Part(NamedTuple):
    """A group or a period: its reviews, and how many of them take each side."""

    label: str
    size: int
    counts: dict[str, int]

    def share(self, side: str) -> float:
        return self.counts[side] / self.size if self.size else 0.0


@dataclass
class Breakdown:
    """A division of the reviews. `place` holds each one's position in `labels`."""

    labels: list[str]
    place: Sequence[int | None]

    def __post_init__(self) -> None:
        self._sizes = Counter(self.place)

    def count(self, reviews: Iterable[int]) -> Counter[int | None]:
        return Counter(map(self.place.__getitem__, reviews))

    def parts(self, reviews: Mapping[str, Iterable[int]]) -> list[Part]:
        counts = {side: self.count(reviews[side]) for side in SIDES}
        return [
            Part(label, self._sizes[i], {side: counts[side][i] for side in SIDES})
            for i, label in enumerate(self.labels)
        ]

    def leaders(self, topics: Iterable[Topic], side: str) -> list[list[tuple]]:
        """For each part, its leading topics with their numbers of reviews."""
        found: dict[int | None, list] = {i: [] for i in self._sizes}
        for topic in topics:
            if side in topic.stances:
                for i, count in self.count(topic.stances[side].reviews).items():
                    found[i].append((topic, count))
        return [
            heapq.nlargest(LEADING, found.get(i, ()), key=lambda pair: pair[1])
            for i in range(len(self.labels))
        ]


class Summary:
    """Rankings, comparison and trend, from a tally."""

    def __init__(self, tally: Tally, date_order: str | None) -> None:
        self.tally = tally
        self.size = len(tally.ids)
        self.kinds = [kind for kind in KINDS if tally.topics[kind]]
        self.rankings = {
            (kind, side): _rank(tally.topics[kind].values(), side)
            for kind in self.kinds
            for side in SIDES
        }
        self.groups = self._group() if tally.by else None
        spellings = dict.fromkeys(tally.dates)
        self._days = read_dates(spellings, tally.date, date_order) if tally.date else {}
        self.unreadable = [
            text for text in spellings if text and text not in self._days
        ]
        days = [self._days[text] for text in tally.dates if text in self._days]
        self.undated = self.size - len(days) if tally.date else 0
        self.date_range = (min(days), max(days)) if days else None
        self.periods: Breakdown | None = None
        if days:
            self.unit, self.periods = self._divide(days)

        self.group_leaders = {
            (kind, side): self.groups.leaders(tally.topics[kind].values(), side)
            for kind, side in self.rankings
            if self.groups
        }
        shown = [(t, side) for (_, side), ts in self.rankings.items() for t in ts]
        for (_, side), rows in self.group_leaders.items():
            shown += [(topic, side) for topic, _ in chain(*rows)]
        # What opens a panel of quotes, with the panel's id.
        linked = list(dict.fromkeys(shown))[:MAX_PANELS]
        self.panels = {pair: f"panel-{i}" for i, pair in enumerate(linked)}

    def _group(self) -> Breakdown:
        ranked = [key for key, _ in Counter(self.tally.groups).most_common()]
        shown = ranked if len(ranked) <= MAX_GROUPS else ranked[: MAX_GROUPS - 1]
        names = {key: self._group_name(key) for key in shown}
        place = {key: i for i, key in enumerate(sorted(shown, key=_natural_order))}
        labels = [names[key] for key in place]
        if len(shown) < len(ranked):
            labels.append(f"{len(ranked) - len(shown):,} others")
        return Breakdown(labels, [place.get(k, len(shown)) for k in self.tally.groups])

    def _group_name(self, key: str) -> str:
        return self.tally.group_spellings[key].most_common(1)[0][0] or "(blank)"

    def _divide(self, days: list[date]) -> tuple[str, Breakdown]:
        unit, labels, label_of = divide(days)
        place = {text: labels.index(label_of[day]) for text, day in self._days.items()}
        return unit, Breakdown(labels, [place.get(text) for text in self.tally.dates])

    def most(self, kind: str) -> int:
        """The longest bar of both rankings, which share a scale."""
        topics = chain(*(self.rankings[kind, side] for side in SIDES))
        return max(len(stance.reviews) for t in topics for stance in t.stances.values())

    def period_leaders(self) -> list[list[tuple]]:
        """The leading complaints of each period, by term if there are terms."""
        assert self.periods
        topics = self.tally.topics["terms"] or self.tally.topics["categories"]
        return self.periods.leaders(topics.values(), COMPLAINTS)

    def source(self, quote: Quote) -> tuple[str, str | None, date | None]:
        """The id, group and date of a quote's review."""
        tally, i = self.tally, quote.review
        group = self._group_name(tally.groups[i]) if tally.by else None
        return tally.ids[i], group, self._days.get(tally.dates[i])


def _natural_order(key: str) -> tuple[bool, int, str]:
    # Blank comes last, and store 9 before store 10 when names are numbers.
    return not key, len(key) if key.isdigit() else 0, key


def _rank(topics: Iterable[Topic], side: str) -> list[Topic]:
    taken = (topic for topic in topics if side in topic.stances)
    return heapq.nsmallest(
        RANKED, taken, key=lambda t: (-len(t.stances[side].reviews), min(t.spellings))
    )


def topic_name(topic: Topic) -> str:
    """The commonest spelling of a term, or `Food: quality` for FOOD#QUALITY."""
    name = max(topic.spellings, key=lambda s: (topic.spellings[s], s.islower()))
    if topic.kind == "terms":
        return name
    entity, _, attribute = name.replace("_", " ").replace("&", " & ").partition("#")
    if attribute.lower() not in ("", "general"):
        entity += f": {attribute}"
    return " ".join((entity.capitalize() if entity.isupper() else entity).split())


def reviews_of(topic: Topic) -> dict[str, set[int]]:
    stances = topic.stances
    return {side: stances[side].reviews if side in stances else set() for side in SIDES}


def top_reasons(topic: Topic, side: str, limit: int) -> list[tuple[str, int]]:
    """The opinion words used most, with their numbers of reviews."""
    reasons = topic.stances[side].reasons
    counts = Counter({words: len(set(reasons[words])) for words in sorted(reasons)})
    return counts.most_common(limit)


def best_quotes(topic: Topic, side: str) -> list[Quote]:
    """The surest quotes, taken from each group in turn, and no review twice."""
    pools = topic.stances[side].quotes.values()
    chosen: list[Quote] = []
    for turn in zip_longest(*(sorted(pool, key=lambda q: -q.score) for pool in pools)):
        for quote in sorted(filter(None, turn), key=lambda q: -q.score):
            if not any(quote.repeats(other) for other in chosen):
                chosen.append(quote)
    return chosen[:QUOTES]
