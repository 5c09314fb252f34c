"""Reading a column of dates as people save them."""

import re
import unicodedata
from collections.abc import Collection
from datetime import date, datetime, timedelta

from dateutil import parser

ORDERS = ("dmy", "mdy", "ymd")
MAX_LENGTH = 80
YEARS = range(1900, 2100)

_TIME = re.compile(
    r"(?:(?<=\d)t|\b)\d{1,2}:\d\d(?::\d\d(?:[.,]\d+)?)?(?: ?[ap]\.?m\.?)?"
    r"(?: ?(?:z|utc|gmt|[a-z]{1,2}[sd]t|cet)\b)?(?: ?[+-]\d\d(?::?\d\d)?\b)?"
)
_NUMBERS = re.compile(r"(\d{1,4})[-/. ]+(\d{1,4})(?:[-/. ]+(\d{1,4}))?\.?")
_SPELT_OUT = (
    re.compile(
        r"(?P<y>\d{4}) ?[年년] ?(?P<m>\d\d?) ?[月월](?: ?(?P<d>\d\d?) ?[日号일])?"
    ),
    re.compile(r"(?:(?P<d>\d\d?) )?(?:tháng|thg) (?P<m>\d\d?),? (?:năm )?(?P<y>\d{4})"),
)
# As Excel shows a month. It puts the number first for a day with no year.
_MONTH_AND_YEAR = re.compile(r"([a-z]{3})[a-z]{0,6}(?:-| ?['’])(\d\d)")
_EXCEL_EPOCH, _UNIX_EPOCH = date(1899, 12, 30), date(1970, 1, 1)


def without_time(value: object) -> str:
    """The part of a cell that names the day, so that timestamps share a spelling."""
    text = "" if value is None else str(value).strip()[: MAX_LENGTH + 1]
    text = " ".join(unicodedata.normalize("NFKC", text).lower().split())
    return _TIME.sub("", text).strip(" ,")


def read_dates(
    spellings: Collection[str], column: str, order: str | None = None
) -> dict[str, date]:
    """The date of each readable spelling. `order` settles those like 01/02/2024.

    Without it the column must settle them itself, as one with 13/02/2024 does.
    """
    readings = {text: found for text in spellings if (found := _readings(text))}
    fitting = set(ORDERS).intersection(*readings.values())
    dates = _months(spellings)
    for text, found in readings.items():
        allowed = found.keys() & ({order} if order else fitting) or found.keys()
        days = {found[name] for name in allowed}
        if len(days) > 1:
            choices = " or ".join(
                f"{found[name].day} {found[name]:%B %Y} (--date-order {name})"
                for name in sorted(allowed)
            )
            raise ValueError(
                f"the date {text!r} in column {column!r} could be {choices}, and the "
                "other dates do not settle it. Add the option that is right."
            )
        dates[text] = days.pop()
    return dates


def _months(spellings: Collection[str]) -> dict[str, date]:
    """Those such as Nov-23, unless one in a later year shows that they are days."""
    months = {}
    for match in filter(None, map(_MONTH_AND_YEAR.fullmatch, spellings)):
        if month := parser.parserinfo().month(match[1]):
            year = datetime.strptime(match[2], "%y").year
            months[match[0]] = date(year, month, 1)
    return months if all(x.year <= date.today().year for x in months.values()) else {}


def _readings(text: str) -> dict[str, date]:
    """The day that `text` names under each order in which it is valid."""
    match = _NUMBERS.fullmatch(text)
    if match and match[3] and len(match[1]) < 4:
        found = {order: _in_order(match.groups(), order) for order in ORDERS}
        return {order: day for order, day in found.items() if day}
    try:
        day = _unambiguous(text)
    except (ValueError, OverflowError):
        return {}
    return dict.fromkeys(ORDERS, day) if day and day.year in YEARS else {}


def _in_order(numbers: tuple[str, ...], order: str) -> date | None:
    parts = dict(zip(order, numbers))
    short = len(parts["y"]) == 2
    pattern = "%d %m %y" if short else "%d %m %Y"
    try:
        day = datetime.strptime("{d} {m} {y}".format(**parts), pattern).date()
    except ValueError:
        return None
    # No review comes from a later year, so 31/01/24 is not in 2031.
    future = short and day.year > date.today().year
    return day if day.year in YEARS and not future else None


def _unambiguous(text: str) -> date | None:
    if len(text) > MAX_LENGTH or _MONTH_AND_YEAR.fullmatch(text):
        return None
    if re.fullmatch(r"\d{5}([.,]\d+)?", text):
        return _EXCEL_EPOCH + timedelta(int(text[:5]))
    if match := re.fullmatch(r"(\d{9,10})(\d{3})?(\.\d+)?", text):
        return _UNIX_EPOCH + timedelta(seconds=int(match[1]))
    if re.fullmatch(r"\d{8}", text):
        return date.fromisoformat(text)
    if match := _NUMBERS.fullmatch(text):
        first, second, third = match.groups()
        year, month = (first, second) if len(first) == 4 else (second, first)
        return date(int(year), int(month), int(third or 1))
    for pattern in _SPELT_OUT:
        if match := pattern.search(text):
            return date(int(match["y"]), int(match["m"]), int(match["d"] or 1))
    return _with_month_name(text)


def _with_month_name(text: str) -> date | None:
    # dateutil guesses at bare numbers, and takes what is missing from `default`.
    if not re.search("jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec", text):
        return None
    return parser.parse(text, default=datetime.min, ignoretz=True).date()
