import random
from collections import Counter

import pytest

from spacy_absa.data.corpora import CORPORA, fetch
from spacy_absa.data.labelled.formats import read_labelled
from spacy_absa.ready_made import mixture, sources
from spacy_absa.records import category_name

PATHS = CORPORA["everyday"].files["train"]


def test_everyday_is_large_balanced_and_keeps_to_its_lists():
    sides, categories, n_texts = Counter(), set(), 0
    for path in PATHS:
        topics = sources.topic_lists()[path.split("/")[-1].removesuffix(".jsonl")]
        assert all(
            topic["wordings"] and topic["description"] for topic in topics.values()
        )
        for record in read_labelled(fetch(path)).records:
            assert set(map(category_name, record["categories"])) <= set(topics)
            sides.update(triple["polarity"] for triple in record["triples"])
            categories.update(map(category_name, record["triples"]))
            n_texts += 1
    assert len(PATHS) >= 30 and n_texts > 5000 and len(categories) == 30
    assert sides["negative"] == pytest.approx(sides["positive"], rel=0.15)


def test_a_sentence_is_asked_about_each_topic_of_its_trade():
    topics = sources.topic_lists()["airlines"]
    for record in sources.everyday("everyday/airlines.jsonl"):
        plain = mixture._ask_topics(record, None)
        reworded = mixture._ask_topics(record, random.Random(0))
        assert set(map(category_name, plain["categories"])) == set(topics)
        polarities = [
            [x["polarity"] for x in r["categories"]] for r in (plain, reworded)
        ]
        assert polarities[0] == polarities[1]
        assert any(polarities[0]) == bool(record["categories"])


def test_a_roast_label_goes_to_the_sentence_with_its_opinion():
    text = "We came by train . The staff weren ' t kind ."
    quads = [["staff", "service general", "negative", "weren ' t kind"]]
    first, second = sources._roast_review("hotels", text, quads)
    assert (first["categories"], second["text"]) == ([], "The staff weren't kind.")
    assert [category_name(item) for item in second["categories"]] == ["service"]
    assert second["terms"] == [
        {"start": 4, "end": 9, "polarity": "negative", "polarity_only": True}
    ]
    assert sources._roast_review("hotels", "We came by train .", quads) == []
