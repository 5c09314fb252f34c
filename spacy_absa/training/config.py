"""Fits one of the bundled configs to a dataset."""

import math
from collections.abc import Sequence
from importlib import resources
from pathlib import Path
from typing import Any

import spacy
from spacy.util import load_config
from thinc.api import Config

from ..data.datasets import Dataset
from ..heads import CATEGORIES, ENCODER, HEADS, OPINIONS, TERM, TRIPLES
from ..languages import tokenizer_config
from ..pipeline.base import AbsaPipe
from .anchor import STRENGTH
from .checkpoints import MIN_DEV_TEXTS

DEFAULT_LANG, DEFAULT_UNIT = "en", "sentence"
ENGLISH_ENCODERS = (
    "sentence-transformers/all-MiniLM-L6-v2",
    "sentence-transformers/all-mpnet-base-v2",
    "FacebookAI/roberta-base",
)
MULTILINGUAL_ENCODER = "FacebookAI/xlm-roberta-base"
ENCODERS = {"zh": "google-bert/bert-base-chinese"}
TEXT_WINDOW = 510
MIN_STEPS = 150
MIN_EPOCHS = 3
N_EVALUATIONS = 8
# A head that reads names starts with no new weights, and learns topics in few steps.
TOPIC_SCHEDULE = {"epochs": 3, "min_steps": 48}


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
    lang: str | None = None,
    unit: str | None = None,
    overrides: dict[str, Any] | None = None,
) -> Config:
    """Set the language, encoder, unit, components and number of steps.

    `start` is a trained pipeline to go on from. `lang` and `unit` are what the user
    asked for, if anything. `overrides` are dotted keys, as for `spacy train`, and have
    the last word.
    """
    config = read_config(name)
    overrides = overrides or {}
    if ENCODER not in config["components"] and (encoder or start):
        raise ValueError(f"The config {name} has no encoder to choose or to adapt.")
    if start:
        _start_from(config, start, dataset, components)
    else:
        _choose_components(config, components or _supported(config, dataset))
        _choose_language(config, lang or overrides.get("nlp.lang"), dataset)
        _choose_unit(config, unit, dataset)
        if encoder:
            config["components"][ENCODER]["model"]["name"] = encoder
    batcher = config["training"]["batcher"]
    if unit_of(config) == "text" or _is_rich_in_contrast(dataset):
        batcher.pop("join", None)
    text = config.to_str(interpolate=False)
    config = Config().from_str(text, interpolate=False, overrides=overrides)
    _count_steps(config, dataset, overrides)
    return config


def unit_of(config: Config) -> str:
    """A segmenter of the user's own may have none."""
    return config["absa"]["segmenter"].get("unit", DEFAULT_UNIT)


def _is_rich_in_contrast(dataset: Dataset) -> bool:
    """Whether most sentences already show what joining them would teach."""
    records = dataset.splits["train"]
    polarities = ({t["polarity"] for t in r.get("terms", ())} for r in records)
    return sum(len(own) > 1 for own in polarities) > 0.75 * len(records)


def _supported(config: Config, dataset: Dataset) -> Sequence[str]:
    found = [name for name in dataset.components if name in config["components"]]
    return found or dataset.components


def _choose_components(config: Config, heads: Sequence[str]) -> None:
    blocks = config["components"]
    if not set(heads) <= set(blocks):
        raise ValueError(
            f"Cannot train {', '.join(heads)} with this config, "
            f"which has {', '.join(blocks)}."
        )
    others = [name for name in blocks if name not in HEADS]
    config["components"] = {n: b for n, b in blocks.items() if n in (*others, *heads)}
    config["nlp"]["pipeline"] = list(config["components"])


def _choose_language(config: Config, asked: str | None, dataset: Dataset) -> None:
    """A dataset that names no language has the default, so a config's own wins."""
    lang = asked or (dataset.lang if dataset.lang != DEFAULT_LANG else None)
    if lang and lang != config["nlp"]["lang"]:
        config["nlp"] |= {"lang": lang, "tokenizer": tokenizer_config(lang)}
        config["paths"]["vectors"] = None
    lang = config["nlp"]["lang"]
    if lang == DEFAULT_LANG:
        return
    # What a config still has from the bundled ones is English.
    batcher = config["training"]["batcher"]
    if batcher.get("joiners") == read_config("cpu")["training"]["batcher"]["joiners"]:
        del batcher["joiners"]
    model = config["components"].get(ENCODER, {}).get("model", {})
    if model.get("name") in ENGLISH_ENCODERS:
        model["name"] = ENCODERS.get(lang, MULTILINGUAL_ENCODER)


def _choose_unit(config: Config, asked: str | None, dataset: Dataset) -> None:
    """As with the language, a config's own wins over the default."""
    if asked or dataset.unit != DEFAULT_UNIT:
        config["absa"]["segmenter"]["unit"] = asked or dataset.unit
    if unit_of(config) == "text" and ENCODER in config["components"]:
        config["components"][ENCODER]["model"].setdefault("window", TEXT_WINDOW)


def _start_from(
    config: Config, pipeline: str, dataset: Dataset, asked: Sequence[str] | None
) -> None:
    """Source all that the pipeline has, and add the heads that it lacks."""
    start = spacy.load(pipeline)
    trained = start.config.interpolate()
    model = trained["components"].get(ENCODER, {}).get("model", {})
    if "name" not in model:
        raise ValueError(f"{pipeline} has no unoptimised {ENCODER!r} to adapt.")
    heads = list(asked or _supported(config, dataset))
    if not asked and TRIPLES in heads and CATEGORIES in start.pipe_names:
        heads.append(CATEGORIES)
    _choose_components(config, heads)
    reads_names = getattr(dict(start.pipeline).get(CATEGORIES), "reads_names", False)
    is_new = [name not in start.pipe_names or name == TRIPLES for name in heads]
    if CATEGORIES in heads and reads_names and not any(is_new):
        config["absa"] |= TOPIC_SCHEDULE

    own = config["components"][ENCODER]["model"]
    if bool(own.get("adapter_rank")) != bool(model.get("adapter_rank")):
        # A rate for adapters would wreck a whole encoder.
        optimizer = config["training"]["optimizer"]
        if "encoder_learn_rate" in optimizer:
            optimizer |= {"encoder_learn_rate": None, "layer_decay": None}
    config["nlp"] |= {key: trained["nlp"][key] for key in ("lang", "tokenizer")}
    if not {start.lang, dataset.lang} <= {DEFAULT_LANG}:
        config["training"]["batcher"].pop("joiners", None)  # they are English words
    config["absa"]["segmenter"] = model["segmenter"]

    names = list(dict.fromkeys([*start.pipe_names, *config["components"]]))
    if TERM in names and OPINIONS in names[: names.index(TERM)]:
        names.append(names.pop(names.index(OPINIONS)))  # It links the terms.
    blocks = config["components"] | {n: {"source": pipeline} for n in start.pipe_names}
    config["components"] = {name: blocks[name] for name in names}
    config["nlp"]["pipeline"] = names
    untrained = [name for name in start.pipe_names if name not in (ENCODER, *heads)]
    kept = [name for name in untrained if isinstance(start.get_pipe(name), AbsaPipe)]
    config["absa"]["kept"] = kept
    if not config["training"].get("before_update"):
        anchor = {"@callbacks": "spacy-absa.anchor.v1", "strength": STRENGTH}
        config["training"]["before_update"] = anchor
    config["training"]["frozen_components"] = [n for n in untrained if n not in kept]


def _count_steps(config: Config, dataset: Dataset, overrides: dict) -> None:
    """Turn epochs into steps, which is what the schedules count."""
    training = config["training"]
    n_train, n_dev = (len(dataset.splits.get(x, ())) for x in ("train", "dev"))
    epochs = training.get("max_epochs") or config["absa"].get("epochs", 0)
    if "training.max_steps" not in overrides and epochs > 0:
        n_batches = math.ceil(n_train / training["batcher"]["size"])
        steps = epochs * n_batches
        if overrides.keys().isdisjoint({"training.max_epochs", "absa.epochs"}):
            # A small corpus needs more epochs than the config says, a large one fewer.
            most = max(training["max_steps"], MIN_EPOCHS * n_batches)
            steps = max(config["absa"].get("min_steps", MIN_STEPS), min(steps, most))
        training["max_steps"] = steps
    training["max_epochs"] = 0
    if "training.eval_frequency" not in overrides:
        # A small dev set chooses no checkpoint, so its scores only show progress.
        n_evaluations = N_EVALUATIONS if n_dev >= MIN_DEV_TEXTS else 2
        training["eval_frequency"] = training["max_steps"] // n_evaluations
    # The last step must be one that is evaluated, or it could never be the best.
    frequency = max(1, min(training["eval_frequency"], training["max_steps"]))
    training["eval_frequency"] = frequency
    training["max_steps"] -= training["max_steps"] % frequency
    if training.get("patience"):
        training["patience"] = max(training["patience"], frequency)
