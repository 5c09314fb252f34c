import pytest
from spacy.training import Example

from spacy_absa.training.corpus import make_examples


@pytest.mark.parametrize(
    "query", [{"text": "soup"}, {"start": 4}, "soup", (4, 8), {"start": "4", "end": 8}]
)
def test_a_term_query_needs_offsets(trained, query):
    doc = trained.make_doc("The soup was cold.")
    doc._.absa = {"queries": {"terms": [query]}}
    with pytest.raises(ValueError, match="needs the term's character offsets"):
        trained(doc)


def test_scores_are_the_same_when_nothing_was_asked(trained, records):
    # Gold that the heads do not offer by themselves.
    records[0]["terms"].append({"start": 14, "end": 19, "polarity": "positive"})
    trained.get_pipe("absa_categories").set_topics(["FOOD#QUALITY"])
    asked = make_examples(trained, records)
    unasked = [Example(trained.make_doc(eg.text), eg.reference) for eg in asked]
    expected, scores = trained.evaluate(asked), trained.evaluate(unasked)
    assert scores | {"speed": 0} == expected | {"speed": 0}
    assert scores["absa_term_r"] < 1
    for name in ("absa_term_confusion", "absa_categories_confusion"):
        assert not any("(none)" in row for row in scores[name].values())
