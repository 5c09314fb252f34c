"""spaCy's own commands and methods, on our configs and pipelines."""

from pathlib import Path

import pytest
import spacy
import srsly
from spacy.cli.debug_config import debug_config
from spacy.cli.debug_data import debug_data
from spacy.cli.evaluate import evaluate
from spacy.cli.train import train
from spacy.util import load_config

from spacy_absa.data.labelled.docbin import write_docbin
from spacy_absa.training import evaluation
from spacy_absa.training.corpus import make_examples

CONFIGS = Path(__file__).parents[1] / "configs"


@pytest.fixture
def corpus(tmp_path, records):
    write_docbin(records, tmp_path / "all.spacy", "en")
    return tmp_path / "all.spacy"


@pytest.fixture
def overrides(corpus, tiny_encoder):
    def overrides(name):
        encoder = {"components.absa_transformer.model.name": tiny_encoder}
        own = {"paths.vectors": None} if name == "paper" else encoder
        return {"paths.train": str(corpus), "paths.dev": str(corpus), **own}

    return overrides


@pytest.mark.parametrize("name", ["cpu", "gpu", "paper", "en"])
def test_debug_config_and_debug_data(name, overrides, capsys):
    path = CONFIGS / f"{name}.cfg"
    debug_config(path, overrides=overrides(name))
    assert "Config is valid" in capsys.readouterr().out
    with pytest.raises(SystemExit):  # as there are only eight texts
        debug_data(path, config_overrides=overrides(name), silent=False)
    printed = capsys.readouterr().out
    assert "Pipeline can be initialized with data" in printed
    assert "Low number of examples" in printed and "1 error" in printed


def test_spacy_train_runs_its_whole_schedule_and_can_be_resumed(
    overrides, records, tmp_path, labels_of
):
    # Far more steps than the config's epochs of so small a corpus.
    steps = {"training.max_steps": 40, "training.eval_frequency": 40}
    train(CONFIGS / "cpu.cfg", tmp_path / "out", overrides=overrides("cpu") | steps)
    nlp = spacy.load(tmp_path / "out" / "model-last")
    assert nlp.meta["performance"]["absa_term_acc"] > 0.6

    optimizer = nlp.resume_training()
    assert optimizer.learn_rate == 0.001
    examples = make_examples(nlp, records[1:2])
    for _ in range(30):
        nlp.update(examples, sgd=optimizer)
    assert labels_of(nlp("The soup was cold."))["terms"] == {("soup", "negative")}
    assert nlp.initialize().learn_rate == 0.001


@pytest.mark.parametrize("name", ["cpu", "gpu", "paper", "en"])
def test_only_the_steps_end_a_run(name):
    training = load_config(CONFIGS / f"{name}.cfg", interpolate=True)["training"]
    assert training["max_steps"] == training["optimizer"]["total_steps"]
    assert (training["max_epochs"], training["patience"]) == (0, 0)


def test_spacy_evaluate_agrees_with_ours(trained, trained_path, records, tmp_path):
    records[0]["terms"].append({"start": 14, "end": 19, "polarity": "positive"})
    write_docbin(records, tmp_path / "test.spacy", "en")
    evaluate(str(trained_path), tmp_path / "test.spacy", tmp_path / "scores.json")
    scores = srsly.read_json(tmp_path / "scores.json")
    ours, _ = evaluation.evaluate(trained, records)
    for name in ("absa_term_acc", "absa_term_f", "absa_categories_acc"):
        assert scores[name] == pytest.approx(ours[name])
