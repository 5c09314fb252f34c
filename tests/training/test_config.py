import pytest
from spacy.util import load_model_from_config

from spacy_absa.data.datasets import Dataset
from spacy_absa.training.config import fill_config, read_config


def dataset(lang="en", unit="sentence", n_texts=1600):
    splits = {"train": [{}] * n_texts}
    return Dataset("x", lang, unit, ("absa_term", "absa_triples"), "", splits)


@pytest.mark.parametrize("name", ["cpu", "gpu", "paper"])
def test_each_config_builds_unaided(name):
    assert (
        "absa_term"
        in load_model_from_config(read_config(name), auto_fill=True).pipe_names
    )


@pytest.mark.parametrize(
    ("name", "lang", "encoder"),
    [
        ("cpu", "en", "all-MiniLM-L6-v2"),
        ("gpu", "en", "roberta-base"),
        ("cpu", "vi", "xlm-roberta-base"),
        ("gpu", "zh", "bert-base-chinese"),
    ],
)
def test_the_language_chooses_the_encoder(name, lang, encoder):
    config = fill_config(dataset(lang, "text"), name)
    nlp = load_model_from_config(config, auto_fill=True)
    model = nlp.config.interpolate()["components"]["absa_transformer"]["model"]
    assert (nlp.lang, model["name"].split("/")[1]) == (lang, encoder)
    assert (model["segmenter"]["unit"], model["window"]) == ("text", 510)


@pytest.mark.parametrize(
    ("asked", "lang", "unit"),
    [
        ({}, "de", "text"),
        ({"lang": "nl"}, "nl", "text"),
        ({"lang": "en", "unit": "sentence"}, "en", "sentence"),
    ],
)
def test_a_config_yields_only_to_what_is_asked(tmp_path, asked, lang, unit):
    own = read_config("cpu")
    own["nlp"]["lang"] = "de"
    own["absa"]["segmenter"]["unit"] = "text"
    own["components"]["absa_transformer"]["model"] |= {"name": "gbert", "window": 200}
    own.to_disk(tmp_path / "own.cfg", interpolate=False)
    config = fill_config(dataset(), str(tmp_path / "own.cfg"), **asked)
    model = config.interpolate()["components"]["absa_transformer"]["model"]
    assert (config["nlp"]["lang"], model["segmenter"]["unit"]) == (lang, unit)
    assert (model["name"], model["window"]) == ("gbert", 200)
    assert ("joiners" in config["training"]["batcher"]) == (lang == "en")


@pytest.mark.parametrize(
    ("overrides", "steps"),
    [
        ({"training.max_epochs": 2}, 200),
        ({"training.max_steps": 21}, 21),
        ({"training.max_steps": 3}, 3),
        ({"training.max_epochs": 2, "training.eval_frequency": 60}, 180),
        ({"training.max_epochs": 2, "training.eval_frequency": 500}, 200),
    ],
)
def test_the_schedule_ends_at_an_evaluated_step(overrides, steps):
    training = fill_config(dataset(), overrides=overrides).interpolate()["training"]
    assert training["max_steps"] == training["optimizer"]["total_steps"]
    assert training["max_steps"] == pytest.approx(steps, abs=1)
    assert training["max_steps"] % training["eval_frequency"] == 0


@pytest.mark.parametrize(
    ("n_texts", "steps"), [(10, 150), (1600, 1200), (8000, 2100), (160_000, 30_000)]
)
def test_the_number_of_steps_suits_the_corpus(n_texts, steps):
    training = fill_config(dataset(n_texts=n_texts))["training"]
    assert steps - 8 < training["max_steps"] <= steps


def test_sentences_are_joined_only_if_they_lack_contrast():
    rich = dataset()
    rich.splits["train"] = [{"terms": [{"polarity": "+"}, {"polarity": "-"}]}]
    assert "join" not in fill_config(rich)["training"]["batcher"]
    assert fill_config(dataset())["training"]["batcher"]["join"] == 0.5


def test_wrong_names_are_refused():
    with pytest.raises(ValueError, match="cpu, .*en, .*gpu, paper"):
        fill_config(dataset(), "tpu")
    with pytest.raises(ValueError, match="Cannot train absa_terms"):
        fill_config(dataset(), components=["absa_terms"])
