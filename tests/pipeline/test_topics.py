import pytest
import spacy

import spacy_absa
from spacy_absa.models import names
from spacy_absa.training.evaluation import evaluate

TEXT = "We came on a Monday. The soup was cold."
ODD_NAMES = ["C#", "#1 Fit & Finish", "${price}: 50%", "crème"]


@pytest.fixture(scope="module")
def path(make_pipeline, fit, tmp_path_factory):
    nlp = make_pipeline(())
    model = {
        "@architectures": "spacy-absa.TopicReasoner.v1",
        "tok2vec": {"@architectures": "spacy-absa.Listener.v1"},
    }
    nlp.add_pipe("absa_categories", config={"model": model})
    folder = tmp_path_factory.mktemp("topics")
    fit(nlp, steps=500).to_disk(folder)
    return folder


def test_it_learns_its_training_categories(path, records):
    scores, _ = evaluate(spacy.load(path), records)
    assert scores["absa_categories_f"] > 0.85


def test_names_come_back_as_written_and_are_saved(path, tmp_path):
    spacy_absa.load(path, topics=dict.fromkeys(ODD_NAMES, "a = b")).to_disk(tmp_path)
    doc = spacy.load(tmp_path)("The soup was cold.")
    assert [item.category for item in doc._.absa_categories] == ODD_NAMES


def test_a_result_does_not_depend_on_the_other_topics(path):
    def soup(topics):
        items = spacy_absa.load(path, topics=topics)(TEXT)._.absa["categories"]
        return [(x["polarity"], x["score"]) for x in items if x["entity"] == "soup"]

    (polarity, score), *_ = soup(["soup"])
    assert soup([*ODD_NAMES, "soup"])[0] == (polarity, pytest.approx(score, abs=1e-5))


def test_a_description_is_read(path):
    plain, described = (
        spacy_absa.load(path, topics={"soup": description})(TEXT)._.absa["categories"]
        for description in (None, "a kind waiter")
    )
    assert plain[0]["mention"] != described[0]["mention"]


def test_each_name_is_encoded_once(path, monkeypatch):
    encoded, encode = [], names._encode
    monkeypatch.setattr(
        names, "_encode", lambda m, x: encoded.extend(x) or encode(m, x)
    )
    list(spacy_absa.load(path, topics=["soup", "staff"]).pipe([TEXT] * 4, batch_size=1))
    assert encoded == ["soup", "staff"]


def test_a_pipeline_that_cannot_judge_the_topics_says_so(trained_path, tmp_path):
    with pytest.raises(ValueError, match="does not know the label 'soup'"):
        spacy_absa.load(trained_path, topics=["soup"])
    nlp = spacy.load(trained_path)
    nlp.remove_pipe("absa_categories")
    nlp.to_disk(tmp_path)
    with pytest.raises(ValueError, match="cannot judge topics"):
        spacy_absa.load(tmp_path, topics=["soup"])
    nlp = spacy.load(tmp_path)
    doc = nlp.make_doc(TEXT)
    doc._.absa = {"queries": {"categories": ["soup"]}}
    with pytest.raises(ValueError, match="cannot judge topics"):
        nlp(doc)
