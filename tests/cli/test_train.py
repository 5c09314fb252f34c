import json
import re
import shutil
from pathlib import Path

import pytest
import spacy
import srsly
from spacy.language import Language
from spacy.util import load_config
from typer.testing import CliRunner

from spacy_absa.cli import app
from spacy_absa.training.config import read_config
from spacy_absa.training.outputs import is_optimized

CONFIG = "out/model-best/config.cfg"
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


def snapshot(folder):
    return {p: p.read_bytes() for p in Path(folder).rglob("*") if p.is_file()}


def interrupt(monkeypatch, n_scores):
    """Stop training once it has that many scores."""
    evaluate, allowed = Language.evaluate, iter(range(n_scores))

    def evaluate_or_stop(*args):
        if next(allowed, None) is None:
            raise InterruptedError
        return evaluate(*args)

    monkeypatch.setattr(Language, "evaluate", evaluate_or_stop)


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


def test_evaluate_replaces_only_its_own_files(trained_path, records):
    records[1]["terms"][0]["polarity"] = "positive"
    srsly.write_jsonl("changed.jsonl", records)
    command = f"evaluate {trained_path} changed.jsonl"
    for _ in range(2):
        run(command, "--output scores.json --mistakes wrong.jsonl")
    corrected = Path("wrong.jsonl").read_text().replace("positive", "negative", 1)
    Path("wrong.jsonl").write_text(corrected)
    Path("mine.json").write_text('{"a": 1}')
    before = snapshot(".")
    for options, reason in [
        ("--mistakes changed.jsonl", "overwrite the input"),
        ("--mistakes wrong.jsonl", "not an earlier output"),
        ("--output mine.json", "not an earlier output"),
        ("--output labels.jsonl", "not an earlier output"),
        ("--output x --mistakes x", "the same file"),
    ]:
        with pytest.raises(ValueError, match=reason):
            run(command, options)
    assert snapshot(".") == before
    run(command, "--output mine.json --overwrite")
    assert srsly.read_json("mine.json") == srsly.read_json("scores.json")


def test_an_earlier_pipeline_survives_until_the_new_one_is_finished(
    tiny_encoder, monkeypatch
):
    options = f"--encoder {tiny_encoder} --training.max_steps 3"
    train("labels.jsonl", options)
    assert set(load_config(CONFIG)["paths"].values()) == {None}
    before = snapshot("out")

    for n_scores in (1, 3):
        with monkeypatch.context() as patch, pytest.raises(InterruptedError):
            interrupt(patch, n_scores)
            train("labels.jsonl", options, "--system.seed 1")
        assert before.items() <= snapshot("out").items()
        # Weights that have learnt nothing are never saved.
        assert Path("out/unfinished/model-best").exists() == (n_scores > 1)

    train("labels.jsonl", options, "--system.seed 1")
    assert snapshot("out").keys() == before.keys()
    assert load_config(CONFIG)["system"]["seed"] == 1

    before = snapshot("out")
    with pytest.raises(ValueError, match="overwrite the input out/model-best"):
        train("labels.jsonl", "--from out/model-best")
    assert snapshot("out") == before
    Path("out/model-best/notes.txt").write_text("mine")
    with pytest.raises(ValueError, match="not an earlier output"):
        train("labels.jsonl", options)


@pytest.mark.parametrize("name", ["log.jsonl", "model-best/weights.bin"])
def test_train_leaves_the_files_of_others(name):
    path = Path("out", name)
    path.parent.mkdir(parents=True)
    path.write_text('{"text": "mine"}')
    with pytest.raises(ValueError, match="not an earlier output"):
        train("labels.jsonl")


@pytest.mark.parametrize(("n_texts", "kept_step"), [(8, 3), (104, 1)])
def test_few_dev_texts_do_not_choose_the_checkpoint(
    n_texts, kept_step, tiny_encoder, records, monkeypatch
):
    srsly.write_jsonl("many.jsonl", records * (n_texts // len(records)))
    evaluate, steps = Language.evaluate, iter(range(4))

    def worse_each_time(nlp, examples):
        nlp.meta["step"] = step = next(steps)
        scores = evaluate(nlp, examples)
        return scores | dict.fromkeys(
            ("absa_term_f", "absa_term_acc"), 100.0 - 10 * step
        )

    monkeypatch.setattr(Language, "evaluate", worse_each_time)
    train("many.jsonl", f"--encoder {tiny_encoder} --training.max_steps 3")
    assert srsly.read_json("out/model-best/meta.json")["step"] == kept_step


def test_an_adapted_pipeline_is_scored_beside_its_start(trained_path, records):
    records[1]["terms"][0]["polarity"] = "positive"
    srsly.write_jsonl("changed.jsonl", records[:2])
    options = f"--from {trained_path} --components absa_term --training.max_steps 1"
    printed = run("train labels.jsonl --dev changed.jsonl --output out", options)
    assert re.search(r"on 2 held-out texts +start +trained", printed)
    assert re.search(r"absa_term_e2e_f +0.500 +0.500", printed)


def test_a_config_keeps_its_language_and_encoder(tiny_encoder):
    config = read_config("cpu")
    config["nlp"]["lang"] = "de"
    config["components"]["absa_transformer"]["model"]["name"] = tiny_encoder
    config.to_disk("de.cfg", interpolate=False)
    train("labels.jsonl", "--config de.cfg --training.max_steps 1")
    saved = load_config(CONFIG)
    assert saved["nlp"]["lang"] == "de"
    assert saved["components"]["absa_transformer"]["model"]["name"] == tiny_encoder


def test_optimize(trained_path, labels_of):
    pytest.importorskip("onnxruntime")
    source = shutil.copytree(trained_path, "source")
    for output in (source, "."):
        with pytest.raises(ValueError, match="overwrite the input"):
            run(f"optimize {source} --output {output}")
    with pytest.raises(ValueError, match="not an earlier output"):
        run(f"optimize {trained_path} --output {source}")
    printed = run(f"optimize {source} --output small --data labels.jsonl")
    assert re.search(r"absa_term_e2e_f +1.0000 +1.0000", printed)
    doc = spacy.load("small")("The soup was cold.")
    assert labels_of(doc)["terms"] == {("soup", "negative")}
    assert is_optimized(Path("small"))  # so the next run may replace it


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
