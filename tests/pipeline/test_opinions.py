import pytest

FOOD, SERVICE = "FOOD#QUALITY", "SERVICE#GENERAL"


def test_several_opinions_and_implicit_sides(trained, labels_of):
    doc = trained("The rice was dry and bland. We waited an hour.")
    assert labels_of(doc)["opinions"] == {
        ("rice", "dry", FOOD, "negative"),
        ("rice", "bland", FOOD, "negative"),
        (None, None, SERVICE, "negative"),
    }


def test_links_the_terms_on_the_doc_and_agrees_with_them(trained, labels_of):
    doc = trained.make_doc("Tasty fish tacos but rude staff.")
    doc._.absa = {"terms": [{"start": 26, "end": 31, "polarity": "positive"}]}
    links = labels_of(trained(doc, disable=["absa_term"]))["opinions"]
    assert {link for link in links if link[0]} == {
        ("staff", "rude", SERVICE, "positive")
    }


@pytest.mark.parametrize(
    ("missing", "expected"),
    [
        (["entity", "attribute"], ("soup", "cold", None, "negative")),
        (["opinion"], ("soup", None, FOOD, "negative")),
    ],
)
def test_trains_on_data_that_lacks_a_part(
    make_pipeline, fit, records, labels_of, missing, expected
):
    for link in (link for record in records for link in record["opinions"]):
        for key in missing:
            del link[key]
    nlp = fit(make_pipeline(["absa_opinions"]), records, 100)
    assert labels_of(nlp("The soup was cold."))["opinions"] == {expected}
