import numpy
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st


@pytest.fixture(scope="module")
def read(review, summarise):
    def run(*cells):
        rows = [review("tea", stars=cell) for cell in cells]
        ratings = summarise(rows, rating="stars").ratings
        return [None if numpy.isnan(v) else v for v in ratings.values], ratings.scale

    return run


@pytest.mark.parametrize(
    "cell",
    [
        4,
        4.0,
        " 4 ",
        "4,0",
        "4/5",
        "4 out of 5",
        "4.0 out of 5 stars",
        "Rated 4 out of 5",
    ]
    + ["4 stars", "4★", "★★★★☆", "⭐️⭐️⭐️⭐️", "FOUR", "4 - Good", "４", "4星"],
)
def test_spellings_of_four_stars(read, cell):
    values, scale = read(cell)
    assert (values, scale.unit) == ([4], "stars")


@pytest.mark.parametrize(
    "cells, values, average",
    [
        (["Yes", "no", "", "unsure"], [1, 0, None, None], "share who say yes"),
        ([True, False], [1, 0], "share who say yes"),
        ([1, 0], [1, 0], "share who say yes"),
        ([0, 7, "10 (extremely likely)"], [0, 7, 10], "average rating"),
        (["Promoter", "passive", "Detractors"], [100, 0, -100], "Net Promoter Score"),
        ([1, 2, 3, 4, 5, 99], [1, 2, 3, 4, 5, None], "average rating"),
        ([1, 2, 3, 4, 5, -1, "no"], [1, 2, 3, 4, 5, None, None], "average rating"),
        (["80%", "20%", "100%"], [80, 20, 100], "average rating"),
    ],
)
def test_other_scales(read, cells, values, average):
    found, scale = read(*cells)
    assert (found, scale.average) == (values, average)


@pytest.mark.parametrize(
    "cells, message",
    [
        (["4/5", "8/10"], "mixes scales, as in '4/5', '8/10'"),
        (["2024-01-05", "3/4/2024"], "does not hold ratings"),
        (["12 March", "3rd floor"], "does not hold ratings"),
        ([-2, -1, 0, 1, 2], "does not hold ratings"),
        (list(range(1, 500)), "does not hold ratings"),
        (["5-Apr", "5-Mar"], "does not hold ratings"),
        (["v", "x"], "It holds 'v', 'x'"),
        ([None], "It holds nothing"),
    ],
)
def test_what_is_no_scale_is_refused(read, cells, message):
    with pytest.raises(ValueError, match=message):
        read(*cells)


@settings(derandomize=True, deadline=None, max_examples=50)
@given(st.lists(st.integers(0, 20), min_size=1), st.sampled_from(["{}", "{} / 10"]))
def test_any_column_of_marks_is_read_back(read, halves, pattern):
    marks = [half / 2 for half in halves]
    assert read(*map(pattern.format, marks))[0] == marks
