import pytest
import spacy
from hypothesis import given, settings
from hypothesis import strategies as st

from spacy_absa.analysis.batch import Analyzer
from spacy_absa.analysis.passages import CONS, PROS, join_cells, merge
from spacy_absa.analysis.reviews import Review
from spacy_absa.text.headings import find_headings
from spacy_absa.text.segmenter import split_sentences


def as_read(cell, side=CONS):
    text, [passage] = join_cells([("a", side, cell)])
    return passage.as_read(text)


@pytest.mark.parametrize("gap", ["\n", "\n\n", "\r\n\r\n", "<br><br>", " "])
def test_the_heading_governs_the_whole_cell(gap):
    doc = spacy.blank("en")(as_read(f"\nThe coffee.{gap}The wifi."))
    tokens = [token.text_with_ws for token in doc]
    assert find_headings(tokens, split_sentences(doc)) == ["", "Cons:", "Cons:"]


@pytest.mark.parametrize(
    "cell", ["Nothing", " No Negative", "N/A", "none at all!", "-"]
)
def test_an_empty_answer_is_not_read(cell):
    assert as_read(cell) == ""
    assert as_read(cell, None) == cell
    assert as_read(f"{cell} works") != ""


def test_what_lies_in_the_heading_is_left_out():
    def span(start, end, **more):
        return {"start": start, "end": end, **more}

    _, passages = join_cells([("a", None, "Hi"), ("b", CONS, "Tea")])
    bad = {"polarity": "negative"}
    found = {
        "terms": [span(0, 4, **bad), span(6, 9, **bad, evidence=[span(0, 4)])],
        "opinions": [span(0, 9, **bad, term=span(6, 9), opinion=span(0, 4))],
    }
    bad["source_column"] = "b"
    assert merge(passages, [{}, found]) == {
        "terms": [span(4, 7, **bad, evidence=[])],
        "opinions": [span(4, 7, **bad, term=span(4, 7), opinion=None)],
    }


def test_a_topic_is_unmentioned_only_if_no_cell_has_it():
    def topics(*verdicts):
        keys = "entity", "polarity", "mention"
        return {"categories": [dict(zip(keys, verdict)) for verdict in verdicts]}

    _, passages = join_cells([("a", None, "x"), ("b", None, "y")])
    first = topics(("tea", None, 0.1), ("wifi", None, 0.3))
    second = topics(("tea", "positive", 0.9), ("wifi", None, 0.2))
    assert merge(passages, [first, second])["categories"] == [
        second["categories"][0] | {"source_column": "b"},
        first["categories"][1],
    ]


@pytest.fixture(scope="module")
def analyzer(stub_model):
    return Analyzer(stub_model)


cells = st.lists(st.sampled_from(["good tea ", "😀", "\n", "\r\n", " ", "Nothing"]))


@settings(derandomize=True, deadline=None, database=None, max_examples=50)
@given(st.lists(st.tuples(st.sampled_from([None, PROS, CONS]), cells), min_size=2))
def test_findings_lie_in_their_own_cell(analyzer, columns):
    named = [(str(n), side, "".join(cell)) for n, (side, cell) in enumerate(columns)]
    text, passages = join_cells(named)
    [record] = analyzer.records([Review(1, text, {}, None, passages)])
    for name, _, cell in named:
        place = record["source_columns"][name]
        assert text[place["start"] : place["end"]] == cell
        own = [term for term in record["terms"] if term["source_column"] == name]
        assert [term["text"] for term in own] == ["tea"] * cell.count("tea")
        assert all(place["start"] <= term["start"] < place["end"] for term in own)
