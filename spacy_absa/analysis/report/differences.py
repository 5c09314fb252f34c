"""What has changed over time, and which groups stand out, beyond chance."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy
from scipy import stats

from .breakdowns import SMALL_SAMPLE, Breakdown
from .ratings import Ratings
from .sides import PRAISE, SIDES
from .topic import Topic

# The chance that a report lists any change that is only luck; the same for groups.
ERROR_RATE = 0.025
MIN_REVIEWS = 5
# With very many reviews, even a difference that nobody would act on is not luck.
MIN_GAP = 0.02
MIN_RATIO = 1.2
MIN_RATING_GAP = 0.1  # in standard deviations


class Share(NamedTuple):
    hits: int
    size: int

    @property
    def value(self) -> float:
        return self.hits / self.size if self.size else 0.0


class Difference(NamedTuple):
    """A group against the rest, or the periods from `part` on against those before."""

    topic: Topic
    side: str
    part: int
    inside: Share
    outside: Share

    @property
    def gap(self) -> float:
        return self.inside.value - self.outside.value

    @property
    def is_small_sample(self) -> bool:
        return min(self.inside.size, self.outside.size) < SMALL_SAMPLE

    @property
    def matters(self) -> bool:
        low, high = sorted((self.inside.value, self.outside.value))
        return high - low >= MIN_GAP and high >= MIN_RATIO * low


class RatingChange(NamedTuple):
    part: int
    before: float
    since: float


def find_standouts(topics: Sequence[Topic], groups: Breakdown) -> list[Difference]:
    """Groups where a complaint or praise is commoner than in the rest."""
    total = groups.sizes.sum()
    tested = [
        i
        for i, size in enumerate(groups.sizes)
        if i not in groups.catch_alls and MIN_REVIEWS <= size <= total - MIN_REVIEWS
    ]
    stances, sizes, found = _stances(topics), groups.sizes[tested], []
    for topic, side in stances if tested else ():
        hits, everywhere = groups.count(topic.reviews[side])[tested], topic.count(side)
        chances = _chance_of_as_many(hits, sizes, everywhere, total)
        for i in numpy.flatnonzero(chances * len(stances) * len(tested) < ERROR_RATE):
            shares = _shares(hits[i], sizes[i], everywhere, total)
            found.append(Difference(topic, side, tested[i], *shares))
    return _ranked(found)


def find_changes(
    topics: Sequence[Topic], periods: Breakdown, ratings: Ratings | None
) -> tuple[list[Difference], RatingChange | None]:
    """Shares, and the rating, that differ before and since one of a few periods."""
    splits, stances = _splits(periods), _stances(topics)
    if not splits:
        return [], None
    level = ERROR_RATE / (len(splits) * (len(stances) + 1))
    total = periods.sizes.sum()
    sizes = numpy.array([periods.sizes[split:].sum() for split in splits])
    found = []
    for topic, side in stances:
        counts = periods.count(topic.reviews[side])
        hits, ever = numpy.array([counts[s:].sum() for s in splits]), counts.sum()
        rising = _chance_of_as_many(hits, sizes, ever, total)
        falling = _chance_of_as_many(ever - hits, total - sizes, ever, total)
        chances = 2 * numpy.minimum(rising, falling)
        if chances[best := chances.argmin()] < level:
            shares = _shares(hits[best], sizes[best], ever, total)
            found.append(Difference(topic, side, splits[best], *shares))
    rating = _rating_change(ratings, periods, splits, level) if ratings else None
    return _ranked(found), rating


def _rating_change(
    ratings: Ratings, periods: Breakdown, splits: list[int], level: float
) -> RatingChange | None:
    known = ratings.rated & (periods.place < len(periods.labels))
    values, place = ratings.values[known], periods.place[known]
    found = []
    for split in splits:
        before, since = values[place < split], values[place >= split]
        if min(len(before), len(since)) < SMALL_SAMPLE:
            continue
        if abs(since.mean() - before.mean()) > MIN_RATING_GAP * values.std():
            change = RatingChange(split, float(before.mean()), float(since.mean()))
            found.append((stats.mannwhitneyu(before, since).pvalue, change))
    chance, clearest = min(found, default=(1.0, None))
    return clearest if chance < level else None


def _splits(periods: Breakdown) -> list[int]:
    """Where the later half of the reviews starts, their last quarter, and the last
    period. The choice must not depend on what the reviews say."""
    total, before = periods.sizes.sum(), periods.sizes.cumsum() - periods.sizes
    starts = [
        i
        for i, size in enumerate(periods.sizes)
        if size
        and i not in periods.catch_alls
        and MIN_REVIEWS <= before[i] <= total - MIN_REVIEWS
    ]
    if not starts:
        return []
    aims = (total / 2, total * 3 / 4, total)
    return sorted({starts[numpy.abs(before[starts] - aim).argmin()] for aim in aims})


def _stances(topics: Sequence[Topic]) -> list[tuple[Topic, str]]:
    return [(t, side) for t in topics for side in SIDES if t.count(side) >= MIN_REVIEWS]


def _chance_of_as_many(
    hits: numpy.ndarray, sizes: numpy.ndarray, all_hits: int, total: int
) -> numpy.ndarray:
    """Fisher's exact test, one-sided, for several parts at once."""
    return stats.hypergeom.sf(hits - 1, total, all_hits, sizes)


def _shares(hits: int, size: int, all_hits: int, total: int) -> tuple[Share, Share]:
    return Share(int(hits), int(size)), Share(int(all_hits - hits), int(total - size))


def _ranked(found: list[Difference]) -> list[Difference]:
    """Complaints first, and then the widest gaps."""
    kept = (difference for difference in found if difference.matters)
    return sorted(kept, key=lambda d: (d.side == PRAISE, -abs(d.gap)))
