"""Fits one of the bundled configs to a dataset."""

import math
from collections.abc import Sequence
from importlib import resources
from pathlib import Path
from typing import Any

from spacy.util import load_config
from thinc.api import Config

from ..data.datasets import Dataset
from ..languages import tokenizer_config

ENCODER = "absa_transformer"
MULTILINGUAL_ENCODER = "FacebookAI/xlm-roberta-base"
ENCODERS = {"zh": "google-bert/bert-base-chinese"}
TEXT_WINDOW = 510
MIN_STEPS = 150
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
    overrides: dict[str, Any] | None = None,
) -> Config:
    """Set the language, encoder, unit, components and number of steps.

    `overrides` are dotted keys, as for `spacy train`, and have the last word.
    """
    config = read_config(name)
    if encoder is None and dataset.lang != config["nlp"]["lang"]:
        encoder = ENCODERS.get(dataset.lang, MULTILINGUAL_ENCODER)
    config["nlp"] |= {"lang": dataset.lang, "tokenizer": tokenizer_config(dataset.lang)}
    config["absa"]["segmenter"]["unit"] = dataset.unit
    _choose_components(config, components or dataset.components)
    if ENCODER in config["components"]:
        _choose_encoder(config, encoder, dataset.unit)
    return finish_config(config, dataset, overrides or {})


def _choose_components(config: Config, heads: Sequence[str]) -> None:
    blocks = config["components"]
    if unknown := [name for name in heads if name not in blocks]:
        raise ValueError(
            f"The config has no component {unknown[0]!r}. It has {', '.join(blocks)}."
        )
    config["components"] = {n: b for n, b in blocks.items() if n in (ENCODER, *heads)}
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


def finish_config(
    config: Config, dataset: Dataset, overrides: dict[str, Any]
) -> Config:
    """Apply the overrides, and turn epochs into steps, which the schedules count."""
    config = Config().from_str(
        config.to_str(interpolate=False), interpolate=False, overrides=overrides
    )
    training = config["training"]
    if "training.max_steps" not in overrides and training["max_epochs"] > 0:
        n_batches = math.ceil(
            len(dataset.splits["train"]) / training["batcher"]["size"]
        )
        least = 1 if "training.max_epochs" in overrides else MIN_STEPS
        training["max_steps"] = max(training["max_epochs"] * n_batches, least)
    training["max_epochs"] = 0
    if "training.eval_frequency" not in overrides:
        # The last step must be one that is evaluated, or it could never be the best.
        frequency = max(1, training["max_steps"] // N_EVALUATIONS)
        training["eval_frequency"] = frequency
        training["max_steps"] -= training["max_steps"] % frequency
    return config
