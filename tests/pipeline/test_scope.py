"""A head judges what its labels were given to: sentences, or whole reviews."""

import pytest
import spacy

from spacy_absa.training.corpus import make_examples

REVIEW = "The pizza was great. We waited an hour."


def triple(entity, polarity, **offsets):
    return {"entity": entity, "attribute": None, "polarity": polarity, **offsets}


WHOLE = [
    {"text": REVIEW, "triples": [triple("overall", "negative")]},
    {"text": "We waited an hour. A kind waiter.", "triples": []},
    {
        "text": "The pizza was great. A kind waiter.",
        "triples": [triple("overall", "positive")],
    },
]


def test_labels_of_whole_reviews_are_predicted_for_whole_reviews(
    make_pipeline, fit, tmp_path
):
    fit(make_pipeline(["absa_triples", "absa_categories"]), WHOLE, 60).to_disk(tmp_path)
    empty, doc = spacy.load(tmp_path).pipe(["", REVIEW])
    assert empty._.absa_triples == []
    for found in (doc._.absa_triples, doc._.absa_categories):
        assert [(x.span.text, x.polarity) for x in found] == [(REVIEW, "negative")]


@pytest.mark.parametrize(
    ("extra", "spans"),
    [
        (WHOLE[:1], 2),  # one long text among sentences
        (WHOLE * 3, 1),
        (
            [{"text": REVIEW, "triples": [triple("x", "positive", start=0, end=9)]}]
            * 9,
            2,
        ),
    ],
)
def test_most_labels_decide_the_scope(trained, records, extra, spans):
    head = trained.get_pipe("absa_categories")
    head.add_labels(make_examples(trained, records + extra))
    head.threshold = 0
    assert len({x.span.text for x in trained(REVIEW)._.absa_categories}) == spans
