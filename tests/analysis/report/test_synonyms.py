import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from spacy_absa.analysis.report.synonyms import merge_terms, read_rules


@pytest.fixture
def rules(tmp_path):
    def read(text):
        (tmp_path / "terms.txt").write_bytes(text.encode())
        return read_rules(tmp_path / "terms.txt")

    return read


@pytest.mark.parametrize(
    "text, expected",
    [
        ("", [(None, ["staff", "crew"]), (None, ["pilots"])]),
        ("crew", [(None, ["staff"]), ("crew", ["crew"]), (None, ["pilots"])]),
        ("People: staff, Pilot", [("People", ["staff", "crew", "pilots"])]),
        ("ignore: pilot\nIgnore: staff", [(None, ["crew"])]),
        (
            "\ufeff# a, b\r\n\r\nFlight deck ： pilots; crew,\r\n",
            [(None, ["staff"]), ("Flight deck", ["crew", "pilots"])],
        ),
    ],
)
def test_merging_renaming_and_ignoring(rules, text, expected):
    assert merge_terms(["staff", "crew", "pilots"], rules(text)) == expected


@pytest.mark.parametrize(
    "text, message",
    [
        ("crew, staff", "line 1: expected `name: term"),
        ("a: crew\nb: Crew", "line 2: 'Crew' is already under 'a'"),
        ("a: b\nb: c", "line 2: 'b' is already under 'a'"),
    ],
)
def test_a_faulty_line_is_named(rules, text, message):
    with pytest.raises(ValueError, match=message):
        rules(text)


@settings(derandomize=True, deadline=None, max_examples=50)
@given(
    st.sets(st.sampled_from(["crew", "crews", "staff", "price", "priced", "s", "ed"]))
)
def test_every_term_counts_exactly_once(terms):
    merged = [term for merger in merge_terms(terms, {}) for term in merger.terms]
    assert sorted(merged) == sorted(terms)
