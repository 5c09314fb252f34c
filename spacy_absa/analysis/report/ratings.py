"""Reading a column of ratings as people save them."""

import re
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

import numpy

from .names import listed

TOPS = (5, 10, 100)

_NUMBER = r"\d{1,3}(?:[.,]\d+)?"
_MARK = re.compile(
    rf"(?:rat(?:ed|ing):? )?(?P<value>{_NUMBER})"
    rf"(?: ?(?:stars? )?(?:/|out of|of|von|sur|de|su) ?(?P<top>{_NUMBER}))?"
    # A unit or a label may follow, but no other number and no ordinal's ending.
    # Nor may a month: that is a date, which Excel makes of `4/5`.
    r"(?![ .-]*(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)\.?\Z)"
    r"(?:\.?|(?:[ %★*⭐-]|stars?|星|分)\D*)"
)
_STARS = re.compile("[★⭐]+☆*")
_NUMBER_WORDS = re.compile(r"(one|two|three|four|five)(?:[ _-]stars?)?")
_COUNTING = ("one", "two", "three", "four", "five")
_YES_OR_NO = {
    **dict.fromkeys(("yes", "y", "true", "recommended", "👍"), 1.0),
    **dict.fromkeys(("no", "n", "false", "not recommended", "👎"), 0.0),
}
_NPS = {"promoter": 100.0, "passive": 0.0, "detractor": -100.0}


class Scale(NamedTuple):
    """`factor` and `digits` turn a value into the number that people read."""

    unit: str
    average: str
    factor: int
    digits: int
    suffix: str = ""

    def level(self, value: float) -> str:
        return self.amount(value) + self.suffix

    def amount(self, value: float, more_digits: int = 0) -> str:
        digits = self.digits + more_digits
        return f"{value * self.factor:z.{digits}f}".replace("-", "−")


STARS = Scale("stars", "average rating", 1, 1)
POINTS = Scale("points", "average rating", 1, 1)
YES_OR_NO = Scale("percentage points", "share who say yes", 100, 0, "%")
NPS = Scale("points", "Net Promoter Score", 1, 0)


class Ratings(NamedTuple):
    """One value a review, NaN where there is none, and the cells that were not read."""

    values: numpy.ndarray
    scale: Scale
    unreadable: list[str]

    @property
    def rated(self) -> numpy.ndarray:
        return ~numpy.isnan(self.values)


def read_ratings(cells: Sequence[str], column: str) -> Ratings:
    """`cells` are tidied and folded. Most of the filled ones must be on one scale."""
    counts = Counter(filter(None, cells))
    numbers, top = _numbers(counts, column)
    is_binary = top is None and set(numbers.values()) == {0, 1}
    on_five = (top or max(numbers.values(), default=0)) <= TOPS[0]
    readings = {
        YES_OR_NO: {cell: _YES_OR_NO[cell] for cell in counts if cell in _YES_OR_NO},
        NPS: {c: _NPS[c.rstrip("s")] for c in counts if c.rstrip("s") in _NPS},
    }
    scale = YES_OR_NO if is_binary else STARS if on_five else POINTS
    readings[scale] = readings.get(scale, {}) | numbers
    scale = max(readings, key=lambda s: sum(counts[cell] for cell in readings[s]))
    read = readings[scale]
    unreadable = [cell for cell, _ in counts.most_common() if cell not in read]
    # Words such as `n/a` mean no rating, but other numbers mean another scale.
    unread_numbers = sum(counts[cell] for cell in unreadable if re.search(r"\d", cell))
    if sum(counts[cell] for cell in read) <= 4 * unread_numbers:
        raise ValueError(
            f"column {column!r} does not hold ratings such as 4, '4 out of 5' or "
            f"'yes'. It holds {listed(unreadable, 3) or 'nothing'}. "
            "Choose another with --rating."
        )
    values = numpy.array([read.get(cell, numpy.nan) for cell in cells])
    return Ratings(values, scale, unreadable)


def _numbers(
    counts: Counter[str], column: str
) -> tuple[dict[str, float], float | None]:
    """The value of each cell that is a number, and the scale's top if they state it."""
    marks = {cell: mark for cell in counts if (mark := _read_mark(cell))}
    stated = {top: cell for cell, (_, top) in marks.items() if top}
    if len(stated) > 1:
        raise ValueError(
            f"column {column!r} mixes scales, as in "
            f"{listed(list(stated.values()), 2)}. Put the ratings on one scale."
        )
    values = {cell: value for cell, (value, _) in marks.items()}
    top = next(iter(stated), None)
    highest = top or _highest(values, counts)
    return {cell: value for cell, value in values.items() if value <= highest}, top


def _highest(values: dict[str, float], counts: Counter[str]) -> int:
    """Surveys code `no answer` as 98 or 99, far above the rest of the column."""
    for top in TOPS[:-1]:
        above = [cell for cell, value in values.items() if value > top]
        is_rare = 2 * sum(counts[cell] for cell in above) < counts.total()
        if is_rare and len(above) <= 2 and all(values[c] > 2 * top for c in above):
            return top
    return TOPS[-1]


def _read_mark(cell: str) -> tuple[float, float | None] | None:
    if match := _MARK.fullmatch(cell):
        value, top = (float(n.replace(",", ".")) for n in match.groups("0"))
        return value, top or None
    if _STARS.fullmatch(stars := cell.replace("\ufe0f", "").replace(" ", "")):
        return len(stars.rstrip("☆")), None
    if match := _NUMBER_WORDS.fullmatch(cell):
        return _COUNTING.index(match[1]) + 1, None
    return None
