"""The pipelines that ship. These tests download their encoders once."""

import os
import socket
from functools import cache

import pytest
import spacy

import spacy_absa
from spacy_absa.loading import ready_made_folder
from spacy_absa.pipeline.transformer import AbsaTransformer
from spacy_absa.ready_made import mixture, sources
from spacy_absa.training.evaluation import evaluate

REVIEW = "Our bags never arrived, but the stewards were lovely."
TOPICS = ["delays", "baggage", "cabin crew"]

load = cache(spacy_absa.load)


def asking(name, topics):
    nlp = load(name)
    nlp.get_pipe("absa_categories").set_topics(topics)
    return nlp


def terms(doc):
    return {(term.span.text, term.polarity) for term in doc._.absa_terms}


def topics(doc):
    return {topic.category: topic.polarity for topic in doc._.absa_categories}


@pytest.mark.parametrize(
    ("name", "trade", "floors"),
    [
        ("en", "gyms", (0.69, 0.55, 0.51, 0.29)),
        ("en-fast", "gyms", (0.6, 0.39, 0.41, 0.18)),
        ("xx", "languages/nl-couriers", (0.56, 0.35, 0.23, 0.16)),
    ],
)
def test_accuracy_on_a_trade_that_training_never_saw(name, trade, floors):
    assert trade.rpartition("/")[2] in mixture.DEV_TRADES
    nlp = asking(name, [])
    records = list(sources.everyday(f"everyday/{trade}.jsonl", nlp.lang))
    scores, _ = evaluate(nlp, records)
    for score, floor in zip(("term_e2e", "triples", "categories", "opinions"), floors):
        assert scores[f"absa_{score}_f"] > floor, scores


@pytest.mark.parametrize("name", ["en", "en-fast", "xx"])
def test_the_package_holds_at_most_12_megabytes_of_each(name):
    assert sum(x.stat().st_size for x in ready_made_folder(name).iterdir()) < 12e6


def test_all_four_heads():
    doc = asking("en", TOPICS)(REVIEW)
    assert terms(doc) == {("bags", "negative"), ("stewards", "positive")}
    assert topics(doc) == dict(zip(TOPICS, [None, "negative", "positive"]))
    assert ("STAFF#ATTITUDE", "positive") in {
        (triple.category, triple.polarity) for triple in doc._.absa_triples
    }
    links = {(str(link.term), str(link.opinion)) for link in doc._.absa_opinions}
    assert links == {("bags", "never arrived"), ("stewards", "lovely")}


@pytest.mark.parametrize(
    ("text", "sides"),
    [
        ("N/A", set()),
        ("We flew out on a Tuesday.", set()),
        ("The pasta wasn't fresh at all.", {"negative"}),
        ("Cons:\n- The coffee", {"negative"}),
        ("The service? Dreadful.", {"negative"}),
        ("The pizza 😍", {"positive"}),
    ],
)
def test_the_sides_that_a_text_takes(text, sides):
    doc = asking("en", [])(text)
    found = {item.polarity for item in doc._.absa_terms + doc._.absa_triples}
    assert found - {"neutral"} == sides


def test_mixed_languages_with_english_topics():
    texts = ["La livraison était très lente.", "快递太慢了。", "Giao hàng quá chậm."]
    for doc in asking("xx", ["delivery", "price"]).pipe(texts):
        assert topics(doc) == {"delivery": "negative", "price": None}, doc.text


def test_a_second_load_needs_no_network(monkeypatch):
    load("en-fast")
    attempts = []
    monkeypatch.setattr(socket, "getaddrinfo", lambda *a, **_: attempts.append(a))
    monkeypatch.setattr(socket.socket, "connect", lambda *a: attempts.append(a))
    assert ("stewards", "positive") in terms(spacy_absa.load("en-fast")(REVIEW))
    assert not attempts


def test_a_saved_copy_is_an_ordinary_pipeline(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    nlp = asking("en-fast", TOPICS)
    nlp.to_disk("en")
    assert spacy_absa.load(f".{os.sep}en")(REVIEW)._.absa == nlp(REVIEW)._.absa


def test_bare_heads_share_one_pass_and_survive_saving(tmp_path, monkeypatch):
    nlp = spacy.blank("en")
    for name in ("sentencizer", "absa_term", "absa_triples", "absa_opinions"):
        nlp.add_pipe(name)
    predict, passes = AbsaTransformer.predict, []

    def counted(encoder, docs):
        passes.append(docs)
        return predict(encoder, docs)

    monkeypatch.setattr(AbsaTransformer, "predict", counted)
    doc = nlp(REVIEW)
    assert terms(doc) == {("bags", "negative"), ("stewards", "positive")}
    assert len(passes) == 1
    nlp.to_disk(tmp_path)
    assert spacy.load(tmp_path)(REVIEW)._.absa == doc._.absa


def test_a_bare_head_in_another_language():
    nlp = spacy.blank("de")
    nlp.add_pipe("absa_term")
    assert terms(nlp("Das Zimmer war sehr schmutzig.")) == {("Zimmer", "negative")}
