"""Fits one of the bundled configs to a dataset."""

import math
from collections.abc import Sequence
from importlib import resources
from pathlib import Path
from typing import Any

import spacy
from spacy.util import load_config
from thinc.api import Config

from ..data.corpora import CATEGORIES, OPINIONS, TERM, TRIPLES
from ..data.datasets import Dataset
from ..languages import tokenizer_config

ENCODER = "absa_transformer"
HEADS = (TERM, TRIPLES, CATEGORIES, OPINIONS)
MULTILINGUAL_ENCODER = "FacebookAI/xlm-roberta-base"
ENCODERS = {"zh": "google-bert/bert-base-chinese"}
TEXT_WINDOW = 510
MIN_STEPS = 150
MIN_EPOCHS = 3
N_EVALUATIONS = 8


def read_config(name: str) -> Config:
    """A bundled config by its name, or the user's own by its path."""
    files = resources.files("spacy_absa.configs").iterdir()
    bundled = {f.name.removesuffix(".cfg"): f for f in files if f.name.endswith(".cfg")}
    if name not in bundled and not Path(name).is_file():
        raise ValueError(
            f"{name} is neither a file nor one of the configs: "
            f"{', '.join(sorted(bundled))}."
        )
    return load_config(str(bundled.get(name, name)))


def fill_config(
    dataset: Dataset,
    name: str = "cpu",
    *,
    encoder: str | None = None,
    components: Sequence[str] | None = None,
    start: str | None = None,
    overrides: dict[str, Any] | None = None,
) -> Config:
    """Set the language, encoder, unit, components and number of steps.

    `start` is a trained pipeline to go on from. `overrides` are dotted keys, as for
    `spacy train`, and have the last word.
    """
    config = read_config(name)
    _choose_components(config, dataset, components)
    if dataset.unit == "text" or _is_rich_in_contrast(dataset):
        config["training"]["batcher"].pop("join", None)
    if dataset.lang != config["nlp"]["lang"]:
        config["nlp"]["lang"] = dataset.lang
        config["nlp"]["tokenizer"] = tokenizer_config(dataset.lang)
        config["paths"]["vectors"] = None
        config["training"]["batcher"].pop("joiners", None)  # they are English words
        default = ENCODERS.get(dataset.lang, MULTILINGUAL_ENCODER)
    else:
        default = None
    config["absa"]["segmenter"]["unit"] = dataset.unit
    if ENCODER in config["components"]:
        _choose_encoder(config, encoder or default, dataset.unit)
    elif encoder or start:
        raise ValueError(f"The config {name} has no encoder to choose or to adapt.")
    if start:
        _start_from(config, start)
    overrides = overrides or {}
    text = config.to_str(interpolate=False)
    config = Config().from_str(text, interpolate=False, overrides=overrides)
    _count_steps(config["training"], len(dataset.splits["train"]), overrides)
    return config


def _is_rich_in_contrast(dataset: Dataset) -> bool:
    """Whether most sentences already show what joining them would teach."""
    records = dataset.splits["train"]
    polarities = ({t["polarity"] for t in r.get("terms", ())} for r in records)
    return sum(len(own) > 1 for own in polarities) > 0.75 * len(records)


def _choose_components(
    config: Config, dataset: Dataset, asked: Sequence[str] | None
) -> None:
    blocks = config["components"]
    heads = asked or [name for name in dataset.components if name in blocks]
    if not heads or not set(heads) <= set(blocks):
        raise ValueError(
            f"Cannot train {', '.join(asked or dataset.components)} with this config, "
            f"which has {', '.join(blocks)}."
        )
    others = [name for name in blocks if name not in HEADS]
    config["components"] = {n: b for n, b in blocks.items() if n in (*others, *heads)}
    config["nlp"]["pipeline"] = list(config["components"])


def _choose_encoder(config: Config, encoder: str | None, unit: str) -> None:
    model = config["components"][ENCODER]["model"]
    if unit == "text":
        model["window"] = TEXT_WINDOW
    if encoder is None:
        return
    if "MiniLM" in model["name"] and "MiniLM" not in encoder:
        # The rate that suits a small encoder wrecks a larger one.
        larger = read_config("gpu")["training"]
        config["training"] |= {key: larger[key] for key in ("optimizer", "max_epochs")}
    model["name"] = encoder


def _start_from(config: Config, pipeline: str) -> None:
    """Source what the pipeline has. Its heads that the new labels do not train are
    left out, as the encoder will move away from them."""
    trained = spacy.load(pipeline).config.interpolate()
    model = trained["components"].get(ENCODER, {}).get("model", {})
    if "name" not in model:
        raise ValueError(f"{pipeline} has no unoptimised {ENCODER!r} to adapt.")
    config["nlp"] |= {key: trained["nlp"][key] for key in ("lang", "tokenizer")}
    config["absa"]["segmenter"] = model["segmenter"]
    _choose_encoder(config, model["name"], model["segmenter"]["unit"])
    for name in config["components"].keys() & trained["components"].keys():
        config["components"][name] = {"source": pipeline}


def _count_steps(training: dict[str, Any], n_texts: int, overrides: dict) -> None:
    """Turn epochs into steps, which is what the schedules count."""
    if "training.max_steps" not in overrides and training["max_epochs"] > 0:
        n_batches = math.ceil(n_texts / training["batcher"]["size"])
        steps = training["max_epochs"] * n_batches
        if "training.max_epochs" not in overrides:
            # A small corpus needs more epochs than the config says, a large one fewer.
            most = max(training["max_steps"], MIN_EPOCHS * n_batches)
            steps = max(MIN_STEPS, min(steps, most))
        training["max_steps"] = steps
    training["max_epochs"] = 0
    if "training.eval_frequency" not in overrides:
        training["eval_frequency"] = training["max_steps"] // N_EVALUATIONS
    # The last step must be one that is evaluated, or it could never be the best.
    frequency = max(1, min(training["eval_frequency"], training["max_steps"]))
    training["eval_frequency"] = frequency
    training["max_steps"] -= training["max_steps"] % frequency
