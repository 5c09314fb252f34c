import json

import pytest
import spacy
import srsly
from spacy.language import Language
from typer.testing import CliRunner

from spacy_absa.cli import app

FAST = "--training.optimizer.encoder_learn_rate 0.001"


def run(*parts):
    result = CliRunner().invoke(app, " ".join(parts).split(), catch_exceptions=False)
    assert result.exit_code == 0, result.output
    return result.output


@pytest.fixture(autouse=True)
def workplace(tmp_path, monkeypatch, records):
    monkeypatch.chdir(tmp_path)
    srsly.write_jsonl("labels.jsonl", records)


def train(file, *options):
    run(f"train {file} --dev {file} --output out", *options)


def test_train_and_evaluate_a_table(tiny_encoder, tmp_path, labels_of):
    (tmp_path / "labels.csv").write_text(
        "text,term,polarity\nGreat pizza,pizza,POS\nThe soup was cold,soup,Negative\n"
    )
    train("labels.csv", f"--encoder {tiny_encoder} {FAST}")
    nlp = spacy.load("out/model-best")
    assert nlp.pipe_names == ["absa_transformer", "absa_term"]
    assert labels_of(nlp("The soup was cold"))["terms"] == {("soup", "negative")}
    assert "gold \\ predicted" in run(
        "evaluate out/model-best labels.csv --output s.json"
    )
    assert json.loads((tmp_path / "s.json").read_text())["absa_term_e2e_f"] == 1


def test_mistakes_are_written_as_trainable_records(trained_path, records):
    records[1]["terms"][0]["polarity"] = "positive"
    srsly.write_jsonl("changed.jsonl", records[:3])
    run(f"evaluate {trained_path} changed.jsonl --mistakes wrong.jsonl")
    meta = {"missed": ['terms: "soup" positive'], "wrong": ['terms: "soup" negative']}
    assert list(srsly.read_jsonl("wrong.jsonl")) == [{**records[1], "meta": meta}]
    with pytest.raises(ValueError, match="is the labelled data"):
        run(f"evaluate {trained_path} changed.jsonl --mistakes changed.jsonl")


def test_adapting_adds_labels_and_keeps_what_was_learnt(
    trained_path, records, labels_of
):
    triples = [{"entity": "BATTERY", "attribute": None, "polarity": "neutral"}]
    terms = [{"start": 2, "end": 9, "polarity": "neutral"}]
    srsly.write_jsonl(
        "new.jsonl", [{"text": "A battery.", "terms": terms, "triples": triples}]
    )
    train("new.jsonl", f"--from {trained_path} --training.max_steps 1")
    nlp = spacy.load("out/model-best")
    assert nlp.pipe_names == ["absa_transformer", "absa_term", "absa_triples"]
    assert nlp.get_pipe("absa_triples").categories[-1] == "BATTERY"
    assert nlp.get_pipe("absa_term").polarities == ["negative", "positive", "neutral"]
    assert labels_of(nlp("The soup was cold."))["terms"] == {("soup", "negative")}


def test_an_interrupted_save_leaves_the_last_best(tiny_encoder, monkeypatch):
    to_disk, saves = Language.to_disk, []

    def fail_second_time(nlp, path):
        saves.append(path)
        if len(saves) > 1:
            (path / "config.cfg").write_text("half")
            raise OSError("No space left on device")
        to_disk(nlp, path)

    monkeypatch.setattr(Language, "to_disk", fail_second_time)
    with pytest.raises(OSError, match="No space"):
        train("labels.jsonl", f"--encoder {tiny_encoder} {FAST}")
    assert spacy.load("out/model-best")("The soup was cold.")._.absa_terms is not None
    assert {"td_loss", "episode_reward"} < next(
        srsly.read_jsonl("out/log.jsonl")
    ).keys()


def test_the_paper_config_on_chinese(labels_of):
    record = {
        "text": "屏幕很好",
        "terms": [{"start": 0, "end": 2, "polarity": "positive"}],
    }
    srsly.write_jsonl("zh.jsonl", [record])
    train("zh.jsonl", "--lang zh --config paper --training.max_steps 16")
    assert labels_of(spacy.load("out/model-best")("屏幕很好"))["terms"] == {
        ("屏幕", "positive")
    }
