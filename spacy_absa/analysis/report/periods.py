"""Dividing dates into as many periods as a chart can show."""

from collections.abc import Callable, Sequence
from datetime import date
from typing import NamedTuple

MAX_PERIODS = 24


class Unit(NamedTuple):
    name: str
    number: Callable[[date], int]
    label: Callable[[int], str]


def day_label(day: date) -> str:
    return f"{day.day} {day:%b %Y}"


UNITS = (
    Unit("day", date.toordinal, lambda n: day_label(date.fromordinal(n))),
    Unit(
        "week",
        lambda day: (day.toordinal() - 1) // 7,
        lambda n: day_label(date.fromordinal(7 * n + 1)),
    ),
    Unit(
        "month",
        lambda day: 12 * day.year + day.month - 1,
        lambda n: f"{date(n // 12, n % 12 + 1, 1):%b %Y}",
    ),
    Unit(
        "quarter",
        lambda day: 4 * day.year + (day.month - 1) // 3,
        lambda n: f"Q{n % 4 + 1} {n // 4}",
    ),
    Unit("year", lambda day: day.year, str),
    Unit("decade", lambda day: day.year // 10, lambda n: f"{n}0s"),
)


def divide(days: Sequence[date]) -> tuple[str, list[str], dict[date, str]]:
    """The unit's name, every period's label in order, and the label of each day."""
    days = sorted(days)
    # A stray 1970 must not squeeze everything else into one point.
    strays = round(len(days) / 100)
    usual = days[strays], days[-1 - strays]
    # A column of months, such as 2024-01, has no days or weeks to show.
    units = UNITS[2:] if all(day.day == 1 for day in days) else UNITS
    unit = next(unit for unit in units if len(_numbers(unit, *usual)) <= MAX_PERIODS)
    everything = _numbers(unit, days[0], days[-1])
    numbers = everything if len(everything) <= MAX_PERIODS else _numbers(unit, *usual)

    def label(number: int) -> str:
        if number in numbers:
            return unit.label(number)
        return "Earlier" if number < numbers.start else "Later"

    labels = list(dict.fromkeys(map(label, everything)))
    return unit.name, labels, {day: label(unit.number(day)) for day in set(days)}


def _numbers(unit: Unit, first: date, last: date) -> range:
    return range(unit.number(first), unit.number(last) + 1)
