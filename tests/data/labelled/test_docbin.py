import zlib

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from spacy_absa.data.labelled.docbin import read_docbin, write_docbin

POLARITIES = st.sampled_from(["positive", "negative", "neutral", "conflict"])
CATEGORIES = {
    "entity": st.sampled_from(["FOOD", "anecdotes/miscellaneous", "屏幕"]),
    "attribute": st.sampled_from([None, "DESIGN&FEATURES"]),
    "polarity": POLARITIES,
}


@st.composite
def records(draw):
    text = draw(st.text(min_size=1).filter(str.strip))
    edges = st.sampled_from([i for i, char in enumerate(text) if not char.isspace()])
    spans = st.builds(
        lambda a, b: {"start": min(a, b), "end": max(a, b) + 1}, edges, edges
    )
    opinions = st.fixed_dictionaries(
        {"term": st.none() | spans, **CATEGORIES},
        optional={"opinion": st.none() | spans},
    )
    term = st.builds(lambda span, value: {**span, "polarity": value}, spans, POLARITIES)
    lists = {
        "terms": st.lists(term, max_size=1),
        "triples": st.lists(st.fixed_dictionaries(CATEGORIES), max_size=1),
        "opinions": st.lists(opinions, max_size=1),
        "partial": st.just(["terms"]),
    }
    return draw(st.fixed_dictionaries({"text": st.just(text)}, optional=lists))


@pytest.mark.parametrize("lang", ["en", "vi", "zh"])
@settings(derandomize=True, deadline=None, max_examples=8)
@given(written=st.lists(records(), min_size=10, max_size=20))
def test_reading_gives_back_what_was_written(tmp_path_factory, lang, written):
    path = tmp_path_factory.getbasetemp() / "round-trip.spacy"
    write_docbin(written, path, lang)
    assert read_docbin(path).records == written


@pytest.mark.parametrize(
    "make, message",
    [
        (lambda: b"not a DocBin", "cannot be read"),
        (lambda: zlib.compress(b"\x80"), "cannot be read"),
        (lambda: zlib.compress(bytes(40 * 2**20)), "unzips to over"),
    ],
)
def test_bad_files_are_refused(tmp_path, make, message):
    (tmp_path / "bad.spacy").write_bytes(make())
    with pytest.raises(ValueError, match=f"bad.spacy.*{message}"):
        read_docbin(tmp_path / "bad.spacy")
