"""Everything that a report says, whatever its format."""

from collections.abc import Sequence
from datetime import date
from typing import NamedTuple

import numpy

from .breakdowns import SMALL_SAMPLE, Breakdown, by_group, by_period
from .costs import Cost, estimate_costs
from .dates import read_dates
from .differences import Difference, RatingChange, find_changes, find_standouts
from .ratings import Ratings, read_ratings
from .sides import COMPLAINTS, PRAISE, SIDES
from .tally import Tally
from .topic import KINDS, Topic

MAX_LISTED = 20_000
MAX_COMPARED = 50
MAX_CONTENDERS = 2_000
LEADING = 3

Leaders = list[tuple[Topic, int]]


class Part(NamedTuple):
    """A group, a period or the whole. `tone` counts its reviews by their main side."""

    label: str
    size: int
    tone: dict[str, int]
    rating: float | None
    leaders: dict[str, Leaders]

    @property
    def net(self) -> float | None:
        """The percentage of mostly positive reviews, less that of mostly negative."""
        lead = self.tone[PRAISE] - self.tone[COMPLAINTS]
        return 100 * lead / self.size if self.size else None

    @property
    def is_small_sample(self) -> bool:
        return 0 < self.size < SMALL_SAMPLE


class Summary:
    """Rankings, costs, changes and comparisons. The first kind is the one analysed."""

    def __init__(self, tally: Tally, date_order: str | None = None) -> None:
        self.tally, self.size, self.columns = tally, tally.size, tally.columns
        self.kinds = [
            kind for kind in KINDS if any(map(Topic.on_either_side, tally.topics[kind]))
        ]
        self.listed = {
            k: _by_mentions(tally.topics[k])[:MAX_LISTED] for k in self.kinds
        }
        self.rankings = {
            (kind, side): _rank(self.listed[kind], side)
            for kind in self.kinds
            for side in SIDES
        }
        # An overall verdict alone is not enough for a kind to lead.
        self.kinds.sort(key=lambda k: not any(self.rankings[k, s] for s in SIDES))
        self.lead = self.kinds[0] if self.kinds else None

        self.ratings: Ratings | None = None
        self.costs: dict[Topic, Cost] = {}
        if self.columns.rating:
            self.ratings = read_ratings(tally.ratings, self.columns.rating)
            self.costs = estimate_costs(self.ranking(COMPLAINTS), self.ratings)
        [self.whole] = self._parts(Breakdown(["All"], [0] * self.size))

        causes = [t for t in self.listed.get(self.lead or "", ()) if not t.is_overall]
        compared = [tally.tone, *causes[:MAX_COMPARED]]
        self.groups = by_group(tally) if self.columns.by else None
        self.group_parts = self._parts(self.groups) if self.groups else []
        self.standouts = find_standouts(compared, self.groups) if self.groups else []

        self.days, self.unreadable_dates = self._read_days(date_order)
        self.periods: Breakdown | None = None
        self.period_parts: list[Part] = []
        self.changes: list[Difference] = []
        self.rating_change: RatingChange | None = None
        if any(self.days):
            self.unit, self.periods = by_period(self.days)
            self.period_parts = self._parts(self.periods)
            self.changes, self.rating_change = find_changes(
                compared, self.periods, self.ratings
            )

    def ranking(self, side: str) -> list[Topic]:
        return self.rankings[self.lead, side] if self.lead else []

    def is_cut(self, kind: str) -> bool:
        return len(self.tally.topics[kind]) > MAX_LISTED

    def date_range(self) -> list[date]:
        known = [day for day in self.days if day]
        return sorted({min(known), max(known)}) if known else []

    def _read_days(self, order: str | None) -> tuple[list[date | None], list[str]]:
        spellings = dict.fromkeys(filter(None, self.tally.dates))
        days = read_dates(spellings, self.columns.date or "", order)
        unreadable = [text for text in spellings if text not in days]
        return [days.get(text) for text in self.tally.dates], unreadable

    def _parts(self, breakdown: Breakdown) -> list[Part]:
        tone = {side: breakdown.count(self.tally.tone.reviews[side]) for side in SIDES}
        leaders = {s: _leaders(breakdown, self.ranking(s), s) for s in SIDES}
        means = breakdown.means(self.ratings.values) if self.ratings else None
        return [
            Part(
                label,
                int(breakdown.sizes[i]),
                {side: int(tone[side][i]) for side in SIDES},
                means[i] if means else None,
                {side: leaders[side][i] for side in SIDES},
            )
            for i, label in enumerate(breakdown.labels)
        ]


def _by_mentions(topics: list[Topic]) -> list[Topic]:
    return sorted(topics, key=lambda t: (-sum(map(t.count, SIDES)), min(t.spellings)))


def _rank(topics: list[Topic], side: str) -> list[Topic]:
    taken = (topic for topic in topics if topic.count(side) and not topic.is_overall)
    return sorted(taken, key=lambda topic: (-topic.count(side), min(topic.spellings)))


def _leaders(breakdown: Breakdown, topics: Sequence[Topic], side: str) -> list[Leaders]:
    """Each part's commonest topics. One review is no lead, and no tie is cut short."""
    topics = topics[:MAX_CONTENDERS]
    counts = numpy.zeros((len(topics) + LEADING + 1, len(breakdown.labels)), int)
    for row, topic in enumerate(topics):
        counts[row] = breakdown.count(topic.reviews[side])
    found = []
    for column in counts.T:
        *best, runner_up = numpy.argsort(-column, kind="stable")[: LEADING + 1]
        bar = max(column[runner_up], 1)
        found.append([(topics[i], int(column[i])) for i in best if column[i] > bar])
    return found
