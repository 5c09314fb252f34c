"""Going on from a trained pipeline."""

import pytest
import spacy
import srsly
import torch

from spacy_absa.data.datasets import Dataset, load_dataset
from spacy_absa.training import anchor
from spacy_absa.training.config import fill_config
from spacy_absa.training.run import train

BATTERY = {
    "text": "A battery.",
    "terms": [{"start": 2, "end": 9, "polarity": "neutral"}],
}


@pytest.fixture
def adapt(trained_path, tmp_path, records, monkeypatch):
    monkeypatch.setattr(anchor, "_general_texts", lambda: [r["text"] for r in records])

    def adapt(new, steps=1, start=trained_path, name="cpu", **overrides):
        srsly.write_jsonl(file := tmp_path / "new.jsonl", new)
        dataset = load_dataset(file, dev=file)
        overrides |= {"training.max_steps": steps, "training.eval_frequency": steps}
        config = fill_config(dataset, name, start=str(start), overrides=overrides)
        return spacy.load(train(config, dataset, tmp_path / "out"))

    return adapt


def weights(nlp, name):
    return nlp.get_pipe(name).model.shims[0].network(False).state_dict()


def test_every_head_is_kept_with_what_it_learnt(adapt, trained, records, labels_of):
    nlp = adapt([BATTERY], steps=3)
    assert nlp.pipe_names == trained.pipe_names
    assert nlp.get_pipe("absa_term").polarities == ["negative", "positive", "neutral"]
    for name in ("absa_categories", "absa_opinions"):
        torch.testing.assert_close(weights(nlp, name), weights(trained, name))
    for record in records:
        assert labels_of(nlp(record["text"])) == labels_of(trained(record["text"]))


def test_the_anchor_holds_the_encoder(adapt, trained, records):
    def vectors(nlp):
        docs = [nlp.make_doc(record["text"]) for record in records]
        return nlp.get_pipe("absa_transformer").predict(docs)

    def drift(**overrides):
        overrides["training.optimizer.encoder_learn_rate"] = 0.003
        after = vectors(adapt([BATTERY], steps=30, **overrides))
        return sum(((a - b) ** 2).sum() for a, b in zip(after, vectors(trained)))

    assert drift() < drift(**{"training.before_update.strength": 0}) / 3


def test_new_categories_take_the_place_of_the_old(adapt, records):
    names = {"FOOD": "kitchen", "SERVICE": "front of house"}
    new = [
        {
            "text": record["text"],
            "triples": [
                triple | {"entity": names[triple["entity"]], "attribute": None}
                for triple in record["triples"]
            ],
        }
        for record in records
    ]
    nlp = adapt(new, steps=60, **{"training.optimizer.learn_rate": 0.005})
    for name in ("absa_triples", "absa_categories", "absa_opinions"):
        assert nlp.get_pipe(name).categories == ["front of house", "kitchen"]
    doc = nlp("The soup was cold.")
    for found in (doc._.absa_triples, doc._.absa_categories, doc._.absa_opinions):
        verdicts = [(x.category, x.polarity) for x in found if x.polarity]
        assert verdicts == [("kitchen", "negative")]


def test_labels_in_the_known_scheme_drop_no_category(adapt, trained, records):
    nlp = adapt([{key: records[0][key] for key in ("text", "triples")}])
    for name in ("absa_triples", "absa_categories", "absa_opinions"):
        assert nlp.get_pipe(name).categories == trained.get_pipe(name).categories


def test_a_table_trains_a_head_that_reads_names(adapt, make_pipeline, fit, tmp_path):
    start = make_pipeline(["absa_triples"])
    model = {
        "@architectures": "spacy-absa.TopicReasoner.v1",
        "tok2vec": {"@architectures": "spacy-absa.Listener.v1"},
    }
    start.add_pipe("absa_categories", config={"model": model}).set_topics({})
    fit(start, steps=5).to_disk(tmp_path / "start")
    triples = [{"entity": "power", "attribute": None, "polarity": "negative"}]
    new = [BATTERY | {"triples": triples}, {"text": "A cake.", "triples": []}]
    nlp = adapt(new, 40, tmp_path / "start", **{"training.optimizer.learn_rate": 0.01})
    assert nlp.pipe_names == [*start.pipe_names, "absa_term"]
    verdicts = [
        [(x.category, x.polarity) for x in nlp(record["text"])._.absa_categories]
        for record in new
    ]
    assert verdicts == [[("power", "negative")], [("power", None)]]


def test_the_start_passes_on_its_languages_terms_and_other_components(
    adapt, trained, tmp_path
):
    trained.meta |= {"absa_languages": ["en", "de"], "notes": "For research only."}
    trained.add_pipe("sentencizer", first=True)
    trained.to_disk(tmp_path / "start")
    text = "La batterie ne tient pas la journée, et je suis très déçu de cet achat."
    terms = [{"start": 3, "end": 11, "polarity": "negative"}]
    nlp = adapt([{"text": text, "terms": terms}], start=tmp_path / "start")
    assert nlp.meta["absa_languages"] == ["en", "de", "fr"]
    assert nlp.meta["notes"] == "For research only."
    assert nlp.pipe_names == trained.pipe_names
    assert str(tmp_path) not in nlp.config.to_str()


def test_a_rate_for_adapters_is_not_used_on_a_whole_encoder(adapt):
    optimizer = adapt([BATTERY], name="en").config["training"]["optimizer"]
    assert optimizer["encoder_learn_rate"] is None


def test_teaching_topics_by_name_is_a_short_run(make_pipeline, fit, tmp_path):
    start = make_pipeline([])
    model = {
        "@architectures": "spacy-absa.TopicReasoner.v1",
        "tok2vec": {"@architectures": "spacy-absa.Listener.v1"},
    }
    start.add_pipe("absa_categories", config={"model": model})
    fit(start, steps=1).to_disk(tmp_path)
    splits = {"train": [BATTERY] * 180, "dev": [BATTERY] * 20}

    def steps(*heads):
        dataset = Dataset("mine", "en", "sentence", heads, "", splits)
        return fill_config(dataset, start=str(tmp_path))["training"]["max_steps"]

    assert steps("absa_categories") == 48
    assert steps("absa_categories", "absa_term") == 150
