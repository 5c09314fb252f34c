"""What holds for every head."""

import json
import pickle
from configparser import ConfigParser
from pathlib import Path

import pytest
import spacy
from hypothesis import given, settings
from hypothesis import strategies as st
from spacy.tokens import Doc, DocBin
from thinc.api import fix_random_seed

from spacy_absa.records import LABEL_KEYS, category_name
from spacy_absa.training.corpus import make_examples

HEADS = {
    "absa_term": "absa_term_e2e_f",
    "absa_triples": "absa_triples_f",
    "absa_categories": "absa_categories_f",
    "absa_opinions": "absa_opinions_f",
}
# `absa_categories` gives one polarity for the sentence that has two.
BEST = dict.fromkeys(HEADS.values(), 1) | {"absa_categories_f": 16 / 17}
TEXT = "Tasty fish tacos but rude staff."


def test_every_entry_point_is_registered():
    setup = ConfigParser()
    setup.read(Path(__file__).parents[2] / "setup.cfg")
    groups = dict(setup["options.entry_points"])
    del groups["console_scripts"]
    spacy.blank("en")
    for group, lines in groups.items():
        registry = getattr(spacy.registry, group.partition("_")[2])
        for line in lines.strip().splitlines():
            name, target = line.split(" = ")
            assert registry.get(name).__name__ == target.partition(":")[2]


def test_shared_encoder_overfits(trained, records):
    scores = trained.evaluate(make_examples(trained, records))
    assert {name: scores[name] for name in BEST} == pytest.approx(BEST)


@pytest.mark.parametrize("name", HEADS)
def test_a_bare_head_overfits_saves_and_reloads(name, records, tmp_path):
    fix_random_seed(0)
    nlp = spacy.blank("en")
    nlp.add_pipe(name)
    examples = make_examples(nlp, records)
    nlp.initialize(lambda: examples)
    for _ in range(150):
        nlp.update(examples)
    assert nlp.evaluate(examples)[HEADS[name]] == pytest.approx(BEST[HEADS[name]])
    nlp.to_disk(tmp_path)
    assert spacy.load(tmp_path)(TEXT)._.absa == nlp(TEXT)._.absa
    twin = spacy.blank("en")
    twin.add_pipe(name)
    assert twin.from_bytes(nlp.to_bytes())(TEXT)._.absa == nlp(TEXT)._.absa


@pytest.mark.parametrize("name", HEADS)
def test_an_untrained_head_says_what_to_do(name):
    nlp = spacy.blank("en")
    nlp.add_pipe(name, config={"model": {"tok2vec": {"width": 32}}})
    with pytest.raises(ValueError, match="has not been trained.*spacy-absa train"):
        nlp(TEXT)
    with pytest.raises(ValueError, match="found no labelled"):
        nlp.initialize()


@pytest.mark.parametrize("name", HEADS)
def test_initializes_from_label_data(name, trained):
    nlp = spacy.blank("en")
    pipe = nlp.add_pipe(name)
    source = trained.get_pipe(name)
    nlp.config["initialize"]["components"][name] = {"labels": source.label_data}
    nlp.initialize()
    assert pipe.labels == source.labels


def test_extensions_are_none_until_their_component_has_run(trained):
    doc = trained(TEXT, disable=["absa_triples"])
    assert doc._.absa_triples is None
    assert doc._.absa_terms


@pytest.mark.parametrize("text", ["", " \n\t", "\u200b", "§", "?!"])
def test_wordless_texts_have_no_results(trained, text):
    for doc in (trained(text), next(trained.pipe([text, TEXT]))):
        assert doc._.absa == {key: [] for key in LABEL_KEYS}


def test_a_sentence_reads_the_same_alone_in_a_batch_and_in_a_review(
    trained, records, labels_of
):
    texts = [record["text"] for record in records]
    alone = [labels_of(trained(text)) for text in texts]
    assert [labels_of(doc) for doc in trained.pipe(texts)] == alone
    for text, expected in zip(texts, alone):
        assert labels_of(trained("We came on a Monday. " * 200 + text)) == expected


def test_results_survive_pickling_workers_and_merging(trained, records, labels_of):
    texts = [record["text"] for record in records]
    expected = [labels_of(doc) for doc in trained.pipe(texts)]
    docs = trained.pipe(texts, n_process=2, batch_size=3)
    assert [labels_of(doc) for doc in docs] == expected
    assert [
        labels_of(d) for d in pickle.loads(pickle.dumps(trained)).pipe(texts)
    ] == expected
    doc = trained(TEXT)
    with doc.retokenize() as retokenizer:
        retokenizer.merge(doc[1:3])
    assert [term.span.text for term in doc._.absa_terms] == ["fish tacos", "staff"]


def test_any_text_gives_sound_results_that_serialise(trained, labels_of):
    words = st.sampled_from(["pizza", "cold", "staff", " ", ". ", "\n", "[SEP]"])

    @settings(derandomize=True, deadline=None, max_examples=150)
    @given(st.lists(words | st.text(max_size=8), max_size=12).map("".join))
    def check(text):
        doc = trained(text)
        assert doc.text == text
        record = doc._.absa
        for item in (item for key in LABEL_KEYS for item in record[key]):
            assert 0 <= item["score"] <= 1
            spans = (
                item,
                item.get("term"),
                item.get("opinion"),
                *item.get("evidence", ()),
            )
            for span in (span for span in spans if span and "start" in span):
                assert doc.char_span(span["start"], span["end"]).text.strip()
        triples = [
            (t["start"], category_name(t), t["polarity"]) for t in record["triples"]
        ]
        assert len(triples) == len(set(triples))

        stored = DocBin(docs=[doc], store_user_data=True).to_bytes()
        (copy,) = DocBin().from_bytes(stored).get_docs(doc.vocab)
        assert labels_of(copy) == labels_of(doc)
        as_json = json.loads(json.dumps(doc.to_json(underscore=["absa"])))
        assert as_json["_"]["absa"] == record
        assert Doc(doc.vocab).from_bytes(doc.to_bytes())._.absa == record

    check()


def test_an_unknown_label_in_training_is_named(trained, records):
    records[0]["terms"][0]["polarity"] = "ecstatic"
    with pytest.raises(ValueError, match="'ecstatic'.*negative, positive"):
        trained.update(make_examples(trained, records))


@pytest.mark.parametrize("batch_size", [1, 2, 100])
def test_one_doc_may_be_in_a_stream_twice(trained, labels_of, batch_size):
    doc = trained.make_doc(TEXT)
    docs = trained.pipe([doc] * 3, batch_size=batch_size)
    assert [labels_of(own) for own in docs] == [labels_of(trained(TEXT))] * 3


def test_initialising_with_no_labels_keeps_what_was_learnt(trained):
    before = trained(TEXT)._.absa
    trained.initialize()
    assert trained(TEXT)._.absa == before


def test_replaced_categories_keep_what_was_learnt_of_those_that_stay(trained, records):
    def service(doc):
        found = *doc._.absa_triples, *doc._.absa_categories, *doc._.absa_opinions
        return [x.polarity for x in found if x.category == "SERVICE#GENERAL"]

    text = records[2]["text"]
    assert service(trained(text)) == ["positive"] * 3
    examples = make_examples(trained, records[2:3])
    for name in ("absa_triples", "absa_categories", "absa_opinions"):
        head = trained.get_pipe(name)
        head.add_labels(examples, replace_categories=True)
        assert head.categories == ["SERVICE#GENERAL"]
    assert service(trained(text)) == ["positive"] * 3
    assert service(trained("We waited an hour.")) == ["negative"] * 3
