import json

import pytest

TEXT = "Cold pizza. Kind staff."
PIZZA = {"start": 5, "end": 10}
FOOD = {"entity": "FOOD", "attribute": "QUALITY"}
TERM = {**PIZZA, "polarity": "negative"}


@pytest.fixture
def read_dicts(read_content):
    return lambda *records: read_content("\n".join(map(json.dumps, records)), "x.jsonl")


def test_analyze_output_is_reduced_to_its_labels(read_dicts):
    cold, sentence = {"start": 0, "end": 4}, {"start": 0, "end": 11}
    verdict = {**FOOD, "polarity": "negative", **sentence}
    extras = {"score": 0.9, "evidence": [{**cold, "weight": 1.0, "text": "Cold"}]}
    unmentioned = {"entity": "service", "attribute": None, "polarity": None}
    read = read_dicts(
        {
            "version": 1,
            "id": "007",
            "text": TEXT,
            "terms": [{**TERM, **extras, "text": "pizza", "queried": True}],
            "triples": [{**verdict, **extras, "text": "Cold pizza."}],
            "categories": [{**unmentioned, "forced": "neutral", "mention": 0.1}],
            "opinions": [
                {"term": {**PIZZA, "text": "pizza"}, "opinion": cold, **verdict}
            ],
            "meta": {"stars": 2},
            "error": None,
        },
        {"id": 2, "text": "", "terms": [], "error": None},
        {"id": 3, "text": "Odd", "error": "The row has too many cells."},
    )
    assert read.records == [
        {
            "text": TEXT,
            "terms": [TERM],
            "triples": [verdict],
            "categories": [unmentioned],
            "opinions": [{"term": PIZZA, "opinion": cold, **verdict}],
        }
    ]
    assert +read.notes == {"unlabelled rows with no text or an `error`, left out": 2}


def test_labels_can_be_written_without_offsets(read_dicts):
    terms = [{"text": "pizza", "polarity": "NEG"}]
    triples = [{"category": "FOOD#QUALITY", "polarity": "Negative."}]
    (record,) = read_dicts({"text": TEXT, "terms": terms, "triples": triples}).records
    assert record["terms"] == [TERM]
    assert record["triples"] == [{**FOOD, "polarity": "negative"}]


def test_an_unknown_key_is_reported(read_dicts):
    read = read_dicts({"text": TEXT, "terms": [TERM], "tripels": []})
    assert +read.notes == {"records whose key 'tripels' was ignored": 1}


@pytest.mark.parametrize(
    "fields, message",
    [
        ({"terms": [{**TERM, "text": "staff"}]}, "hold 'pizza', not 'staff'"),
        ({"terms": [TERM, {**TERM, "end": 99}]}, "item 2 of `terms`: offsets 5-99"),
        ({"terms": [{**TERM, "start": "5"}]}, "whole numbers"),
        ({"terms": [{**TERM, "polarity": None}]}, "polarity is missing"),
        ({"terms": TERM}, "must be a list"),
        ({"triples": [{"polarity": "positive"}]}, "`entity` is missing"),
        ({"triples": [{"entity": "FOOD", "atribute": "X"}]}, "unknown key 'atribute'"),
        ({"triples": [{**FOOD, "category": "X", "polarity": "pos"}]}, "disagrees"),
        ({"partial": ["term"]}, "may list only"),
        ({"version": 2}, "Upgrade spacy-absa"),
        ({"text": None, "terms": [TERM]}, "the text is None"),
    ],
)
def test_bad_records_are_refused(read_dicts, fields, message):
    with pytest.raises(ValueError, match=f"x.jsonl, line 2: .*{message}"):
        read_dicts({"text": TEXT, "terms": []}, {"text": TEXT, **fields})


@pytest.mark.parametrize("key", ["category", "entity"])
@pytest.mark.parametrize("name", ["C#", "#1 fit", "C# support", "room #2", "F# or C#"])
def test_a_topic_keeps_its_signs(read_dicts, key, name):
    topic = {key: name, "polarity": "positive"}
    (record,) = read_dicts({"text": TEXT, "categories": [topic]}).records
    assert record["categories"] == [
        {"entity": name, "attribute": None, "polarity": "positive"}
    ]
