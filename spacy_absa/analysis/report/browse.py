"""What the page's script needs to open the reviews behind any number."""

from collections import Counter
from collections.abc import Iterable
from itertools import chain
from typing import Any

import numpy

from .breakdowns import SMALL_SAMPLE, Breakdown
from .names import UNPRINTABLE, clip
from .sides import SIDES
from .summary import Summary
from .tally import HeldReview

REASONS = 12


class Browse:
    """Topics are numbered from 1, and 0 stands for all reviews."""

    def __init__(self, summary: Summary) -> None:
        self._summary, self._tally = summary, summary.tally
        topics = [self._tally.tone, *chain(*(summary.listed[k] for k in summary.kinds))]
        self.numbers = {topic: number for number, topic in enumerate(topics)}
        self._reasons = {
            (topic, side): dict(self._tally.top_reasons(topic, side)[:REASONS])
            for topic in topics
            for side in SIDES
        }
        undivided = Breakdown([], [0] * summary.size)
        self._groups = summary.groups or undivided
        self._periods = summary.periods or undivided
        self._cells = (
            self._groups.place * (len(self._periods.labels) + 1) + self._periods.place
        ).tolist()

    def data(self) -> dict[str, Any]:
        """Lists stand in for objects in what is repeated. page.js names their parts."""
        summary = self._summary
        return {
            "size": summary.size,
            "smallSample": SMALL_SAMPLE,
            "by": clip(summary.columns.by or ""),
            "groups": self._groups.labels,
            "unit": summary.unit if summary.periods else "",
            "periods": self._periods.labels,
            "isRated": bool(summary.ratings),
            "topics": list(self._topics()),
            "reviews": list(map(self._review, self._tally.held)),
        }

    def _topics(self) -> Iterable[list[Any]]:
        for topic, number in self.numbers.items():
            either = topic.on_either_side() if number else range(self._summary.size)
            counts = [*(topic.reviews[side] for side in SIDES), either]
            reasons = [
                [[self._tally.phrase(key), n] for key, n in self._reasons[t].items()]
                for t in ((topic, side) for side in SIDES)
            ]
            cells = [self._count(reviews) for reviews in counts]
            yield [topic.name, topic.kind, topic.other_names, reasons, cells]

    def _count(self, reviews: Iterable[int]) -> list[int]:
        """Each pair of a group and a period, followed by its number of reviews."""
        counts = Counter(map(self._cells.__getitem__, reviews))
        return list(chain(*counts.items()))

    def _review(self, review: HeldReview) -> list[Any]:
        number, summary = review.number, self._summary
        day, tone = summary.days[number], self._tally.tone.reviews
        is_rated = summary.ratings and not numpy.isnan(summary.ratings.values[number])
        return [
            review.id,
            # A space for each, so that the offsets still hold.
            UNPRINTABLE.sub(" ", review.text),
            self._cells[number],
            day.isoformat() if day else "",
            self._tally.ratings[number] if is_rated else "",
            next((i for i, side in enumerate(SIDES) if number in tone[side]), None),
            list(self._findings(review)),
            review.headings,
        ]

    def _findings(self, review: HeldReview) -> Iterable[list[Any]]:
        for topic, finding in review.findings():
            if topic in self.numbers:
                keys = list(self._reasons[topic, finding.side])
                yield [
                    self.numbers[topic],
                    SIDES.index(finding.side),
                    finding.passage or [],
                    finding.terms,
                    [
                        [r.start, r.end, keys.index(r.key) if r.key in keys else -1]
                        for r in finding.reasons
                    ],
                ]
