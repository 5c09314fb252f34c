import pytest
import spacy
from hypothesis import given, settings
from hypothesis import strategies as st

from spacy_absa.languages import blank
from spacy_absa.text.emoji import name_emoji
from spacy_absa.text.reading import read
from spacy_absa.text.segmenter import split_sentences

NLP = blank("en")


def sentences(text, nlp=NLP):
    """Each segment as the encoder is given it."""
    reading = read(nlp(text), split_sentences)
    found = []
    for (start, end), heading in zip(reading.segments, reading.headings):
        words = zip(name_emoji(reading.words[start:end]), reading.spaced[start:end])
        joined = "".join(word + " " * spaced for word, spaced in words)
        found.append(" ".join(f"{heading} {joined}".split()))
    return found


@pytest.mark.parametrize("nlp", [NLP, spacy.blank("en")])
@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("It isn&#39;t hot", "It isn't hot"),
        ("It isn&amp;#39;t hot", "It isn't hot"),
        ("Gin &amp; tonic at the caf&eacute;", "Gin & tonic at the café"),
        ("A&nbsp;big <b>bed</b>", "A big bed"),
        ("R&D; AT&T", "R&D; AT&T"),
        ("Seats 👎👎👎 crew 👍🏽", "Seats thumbs down crew thumbs up"),
        ("Bed :( pool :-)", "Bed frowning face pool smiling face"),
        ("Pool ⭐⭐", "Pool 2 stars"),
        ("Acme® bed", "Acme® bed"),
    ],
)
def test_spelling(text, expected, nlp):
    assert sentences(text, nlp) == [expected]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Cons:\n- pay\n- hours", ["Cons:", "Cons: pay", "Cons: hours"]),
        ("Cons\n\nThe pay\n\nI left.", ["Cons", "Cons: The pay", "I left."]),
        (
            "Pros: pay. Lunch. Cons: hours.",
            ["Pros: pay.", "Pros: Lunch.", "Cons: hours."],
        ),
        ("Cons: pay. Overall fine.", ["Cons: pay.", "Overall fine."]),
        ("Bed: hard. The pool was warm.", ["Bed: hard.", "The pool was warm."]),
        ("Good\nThe bed is hard", ["Good", "The bed is hard"]),
    ],
)
def test_a_heading_governs_its_items(text, expected):
    assert sentences(text) == expected


def test_a_translated_review_counts_once():
    text = "(Translated by Google) A hard bed.\n\n(Original)\nUn lit dur."
    assert sentences(text) == ["A hard bed."]
    assert sentences(text, blank("fr")) == ["Un lit dur."]
    assert sentences("Un lit dur.\n\n(Translated by Google)\nA hard bed.") == [
        "A hard bed."
    ]


def test_retokenising_is_noticed():
    doc = NLP("a wine list")
    assert read(doc, split_sentences).words == ["a", "wine", "list"]
    with doc.retokenize() as retokenizer:
        retokenizer.merge(doc[1:])
    assert read(doc, split_sentences).words == ["a", "wine list"]


PIECES = ["bed", "Pool", "etc", "Cons", "1", " ", "\n", "\\n", "<br />", "&amp;", "😡"]


@settings(derandomize=True, deadline=None, max_examples=400)
@given(st.lists(st.sampled_from([*PIECES, *'.?!:-()"'])).map("".join))
def test_every_word_is_read_once_and_in_place(text):
    doc = NLP(text)
    reading = read(doc, split_sentences)
    rows = [row for segment in reading.segments for row in range(*segment)]
    assert doc.text == text
    assert rows == list(range(len(reading.words)))
    written = "".join(text[a:b] for a, b in zip(reading.starts, reading.ends))
    assert (
        written.count("bed") == "".join(reading.words).count("bed") == text.count("bed")
    )
