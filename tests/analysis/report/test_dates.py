from datetime import date, timedelta

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from spacy_absa.analysis.report.dates import read_dates, without_time
from spacy_absa.analysis.report.periods import MAX_PERIODS, divide

seeded = settings(derandomize=True, deadline=None, max_examples=150)
days = st.dates(date(1900, 1, 1), date(2099, 12, 31))


def read(*cells, order=None):
    spellings = [without_time(cell) for cell in cells]
    dates = read_dates(spellings, "when", order)
    return [dates.get(spelling) for spelling in spellings]


@pytest.mark.parametrize(
    "cell",
    [
        "2024-03-25",
        " 2024/3/25 ",
        "2024.03.25",
        "2024-03-25T23:30:00.123-05:00",
        "2024-03-25T23:30:00Z",
        "2024-03-25 08:00:00 UTC",
        "25/03/2024",
        "25.3.2024 14:05",
        "3/25/2024, 2:05 PM",
        "3/25/24",
        "25-Mar-24",
        "March 25th, 2024",
        "March 25, 2024 at 2:05 pm",
        "Monday, 25 March 2024",
        "Mon Mar 25 14:05:00 +0000 2024",
        "Mon, 25 Mar 2024 14:05:00 GMT",
        "2024年3月25日",
        "２０２４年０３月２５日 14:05",
        "ngày 25 tháng 3 năm 2024",
        "25 thg 3, 2024",
        20240325,
        45376,
        45376.75,
        1711375500,
        1711375500000,
    ],
)
def test_spellings_of_one_day(cell):
    assert read(cell) == [date(2024, 3, 25)]


@pytest.mark.parametrize("cell", ["2024-03", "03/2024", "March 2024", "2024年3月"])
def test_a_month_is_its_first_day(cell):
    assert read(cell) == [date(2024, 3, 1)]


@pytest.mark.parametrize(
    "cell",
    [None, "", "n/a", "2 weeks ago", "March 25", "24-Mar", "31/02/2024", 4, 4.5, 2024],
)
def test_what_is_no_date_is_not_guessed(cell):
    assert read(cell) == [None]


def test_one_date_settles_the_column():
    assert read("01/02/2024", "13/02/2024")[0] == date(2024, 2, 1)
    assert read("01/02/2024", "02/13/2024")[0] == date(2024, 1, 2)
    assert read("01/02/24", "31/01/24")[0] == date(2024, 2, 1)
    assert read("02/02/2024") == [date(2024, 2, 2)]


@pytest.mark.parametrize(
    "others", [["03/04/2024"], ["2024-02-13"], ["13/02/2024", "02/13/2024"]]
)
def test_an_ambiguous_column_needs_the_option(others):
    message = r"'01/02/2024'.*1 February 2024 \(--date-order dmy\) or 2 January"
    with pytest.raises(ValueError, match=message):
        read("01/02/2024", *others)
    assert read("01/02/2024", *others, order="mdy")[0] == date(2024, 1, 2)


@seeded
@given(days, st.sampled_from([("%d/%m/%Y", "dmy"), ("%m-%d-%Y %I:%M %p", "mdy")]))
def test_any_day_is_read_back(day, spelling):
    pattern, order = spelling
    assert read(day.strftime(pattern), order=order) == [day]


@seeded
@given(st.text("0123456789/-.:, tzjanmr年月²٣", max_size=25))
def test_any_cell_gives_a_day_or_none(cell):
    [day] = read(cell, order="dmy")
    assert day is None or 1900 <= day.year < 2300


def test_empty_periods_keep_their_place():
    unit, labels, label_of = divide([date(2023, 11, 5), date(2024, 6, 9)])
    assert (unit, len(labels), labels[2]) == ("month", 8, "Jan 2024")
    assert label_of[date(2024, 6, 9)] == "Jun 2024"


def test_weeks_start_on_monday():
    unit, labels, _ = divide([date(2024, 3, 3), date(2024, 4, 1)])
    assert (unit, labels[0], labels[-1]) == ("week", "26 Feb 2024", "1 Apr 2024")


def test_a_stray_date_does_not_flatten_the_trend():
    year = [date(2024, 1, 1) + timedelta(n) for n in range(366)]
    unit, labels, _ = divide([date(1970, 1, 1), *year])
    assert (unit, labels[:2], len(labels)) == ("month", ["Earlier", "Jan 2024"], 13)


@seeded
@given(st.lists(days, min_size=1))
def test_every_day_has_one_of_a_few_periods(some):
    _, labels, label_of = divide(some)
    assert len(labels) <= MAX_PERIODS + 2
    assert {label_of[day] for day in some} <= set(labels)


def test_a_month_as_excel_shows_it():
    months = ["nov-23", "january-24", "feb '24"]
    assert list(read_dates(months, "month").values()) == [
        date(2023, 11, 1),
        date(2024, 1, 1),
        date(2024, 2, 1),
    ]
    assert read_dates([*months, "nov-60"], "month") == {}
