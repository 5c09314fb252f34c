"""Reviews divided into groups or periods."""

from collections import Counter
from collections.abc import Collection, Iterable, Sequence
from datetime import date

import numpy
from natsort import natsorted

from .names import clip
from .periods import divide
from .tally import Tally

MAX_GROUPS = 500
SMALL_SAMPLE = 20


class Breakdown:
    """`place` is each review's position in `labels`, or one past their end for none.

    `catch_alls` are the parts that name nothing in particular, such as `(blank)`.
    """

    def __init__(
        self, labels: list[str], place: Iterable[int], catch_alls: Collection[int] = ()
    ) -> None:
        self.labels, self.catch_alls = labels, catch_alls
        self.place = numpy.fromiter(place, int)
        self.sizes = self._sum(self.place)

    def count(self, reviews: Iterable[int]) -> numpy.ndarray:
        return self._sum(self.place[numpy.fromiter(reviews, int)])

    def means(self, values: numpy.ndarray) -> list[float | None]:
        """The mean of each part's values that are not NaN."""
        known = ~numpy.isnan(values)
        sums = self._sum(self.place[known], values[known])
        counts = self._sum(self.place[known])
        return [float(total / n) if n else None for total, n in zip(sums, counts)]

    def _sum(
        self, places: numpy.ndarray, weights: numpy.ndarray | None = None
    ) -> numpy.ndarray:
        return numpy.bincount(places, weights, len(self.labels) + 1)[:-1]


def by_group(tally: Tally) -> Breakdown:
    ranked = [key for key, _ in Counter(tally.groups).most_common()]
    shown = ranked if len(ranked) <= MAX_GROUPS else ranked[: MAX_GROUPS - 1]
    in_order = natsorted(shown, key=lambda key: (not key, clip(key)))
    place = {key: i for i, key in enumerate(in_order)}
    spellings = (tally.group_spellings[key].most_common(1)[0][0] for key in place)
    labels = [clip(spelling) or "(blank)" for spelling in spellings]
    others = len(shown)
    if others < len(ranked):
        labels.append(f"{len(ranked) - others:,} others")
    places = (place.get(key, others) for key in tally.groups)
    return Breakdown(labels, places, {place.get("", others), others})


def by_period(days: Sequence[date | None]) -> tuple[str, Breakdown]:
    """The unit's name and the periods. At least one of the days must be known."""
    unit, labels, label_of = divide([day for day in days if day])
    place = {day: labels.index(label) for day, label in label_of.items()}
    places = (place[day] if day else len(labels) for day in days)
    strays = {i for i, label in enumerate(labels) if label in ("Earlier", "Later")}
    return unit, Breakdown(labels, places, strays)
