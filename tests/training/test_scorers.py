import pytest
import spacy

from spacy_absa.data.datasets import load_test_records
from spacy_absa.records import category_fields
from spacy_absa.training import scorers
from spacy_absa.training.corpus import make_examples


def examples(golds, predictions):
    made = make_examples(spacy.blank("xx"), [{"text": "x" * 40, **g} for g in golds])
    for example, predicted in zip(made, predictions, strict=True):
        example.predicted._.absa = predicted
    return made


def term(start, polarity, **more):
    return {"start": start, "end": start + 2, "polarity": polarity, **more}


def triple(category, polarity, **more):
    return {**category_fields(category), "polarity": polarity, **more}


def test_term_scores():
    gold = [term(0, "+"), term(5, "-"), term(10, "conflict"), term(15, "-")]
    given = [
        term(0, "+"),
        term(5, "-", queried=True),
        term(10, "+"),
        term(15, "+"),
        term(20, "+"),
    ]
    scores = scorers.score_terms(examples([{"terms": gold}], [{"terms": given}]))
    assert scores["absa_term_p"] == scores["absa_term_r"] == 3 / 4
    assert scores["absa_term_acc"] == 2 / 3
    assert scores["absa_term_macro_f"] == pytest.approx(2 / 3)
    assert scores["absa_term_e2e_f"] == pytest.approx(1 / 3)
    assert scores["absa_term_confusion"] == {"+": {"+": 1}, "-": {"-": 1, "+": 1}}


def test_partial_gold_scores_polarity_only():
    gold = {"terms": [term(0, "+")], "partial": ["terms"]}
    scores = scorers.score_terms(
        examples([gold], [{"terms": [term(0, "+"), term(5, "-")]}])
    )
    assert (scores["absa_term_acc"], scores["absa_term_f"]) == (1, None)


@pytest.mark.parametrize(
    ("place", "precision"), [({}, 1), ({"start": 0, "end": 9}, 1 / 2)]
)
def test_triples_count_by_text_or_by_the_golds_sentence(place, precision):
    gold = [triple("A", "+", **place), triple("NEVER#SEEN", "-", **place)]
    given = [triple("A", "+", start=0, end=10), triple("A", "+", start=11, end=20)]
    scores = scorers.score_triples(examples([{"triples": gold}], [{"triples": given}]))
    assert (scores["absa_triples_p"], scores["absa_triples_r"]) == (precision, 1 / 2)


def test_category_accuracy_is_the_forced_choice():
    gold = [triple("A", "+"), triple("B", "-"), triple("UNSEEN", "-")]
    given = [triple("A", None, forced="+"), triple("B", "-")]
    scores = scorers.score_categories(
        examples([{"triples": gold}], [{"categories": given}])
    )
    assert (scores["absa_categories_acc"], scores["absa_categories_r"]) == (
        2 / 3,
        1 / 3,
    )


def test_a_quad_must_match_in_every_labelled_part():
    one, other = {"start": 0, "end": 2}, {"start": 5, "end": 7}
    given = [{"opinions": [triple("A", "+", term=one, opinion=other)]}]
    for gold, expected in [
        (triple("A", "+", term=one, opinion=other), 1),
        (triple("A", "+", term=one, opinion=None), 0),
        (triple("B", "+", term=one, opinion=other), 0),
        (triple("A", "+", term=one), 1),
        (triple(None, "+", term=one, opinion=other), 1),
    ]:
        scores = scorers.score_opinions(examples([{"opinions": [gold]}], given))
        assert scores["absa_opinions_f"] == expected


@pytest.mark.parametrize(
    ("domain", "expected"),
    [
        ("Hotel", [0.8753, 0.7825, 0.8263, 0.8199, 0.7330, 0.7740]),
        ("Restaurant", [0.8125, 0.8578, 0.8345, 0.6977, 0.7367, 0.7167]),
    ],
)
def test_agrees_with_the_vlsp_scorer(benchmark_data, domain, expected):
    gold = load_test_records(f"vlsp-{domain.lower()}")
    given = load_test_records(benchmark_data / f"vlsp2018/scorer-check/{domain}-v1.txt")
    scores = scorers.score_triples(examples(gold, given))
    names = [f"absa_triples{phase}_{x}" for phase in ("_category", "") for x in "prf"]
    assert [round(scores[name], 4) for name in names] == expected
