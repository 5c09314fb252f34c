import pytest
import spacy

FOOD, SERVICE = "FOOD#QUALITY", "SERVICE#GENERAL"
TEXT = "We came on a Monday. The soup was cold."


def verdicts(doc):
    return [(item.category, item.polarity) for item in doc._.absa_categories]


def load(path, **settings):
    return spacy.load(path, config={"components": {"absa_categories": settings}})


def test_an_undiscussed_category_is_not_mentioned(trained):
    doc = trained(TEXT)
    assert verdicts(doc) == [(FOOD, "negative"), (SERVICE, None)]
    assert [item.span.text for item in doc._.absa_categories] == [
        "The soup was cold.",
        TEXT,
    ]


def test_categories_are_named_for_the_pipeline_or_for_one_doc(trained, trained_path):
    assert verdicts(load(trained_path, categories=[SERVICE])(TEXT)) == [(SERVICE, None)]
    doc = trained.make_doc(TEXT)
    doc._.absa = {"queries": {"categories": [FOOD]}}
    assert verdicts(trained(doc)) == [(FOOD, "negative")]


def test_a_threshold_of_zero_forces_a_choice(trained_path):
    doc = load(trained_path, threshold=0.0)("The soup was cold.")
    assert [bool(polarity) for _, polarity in verdicts(doc)] == [True, True]


def test_an_unknown_category_is_refused_with_the_known_ones(trained_path):
    with pytest.raises(ValueError, match=f"'PARKING'.*{FOOD}, {SERVICE}"):
        load(trained_path, categories=["PARKING"])(TEXT)
