"""Calls spaCy's own training on a dataset."""

import sys
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory

import spacy
from spacy.language import Language
from spacy.training import loop
from spacy.training.initialize import init_nlp
from spacy.util import get_sourced_components
from thinc.api import Config

from ..data.datasets import Dataset
from ..data.labelled.docbin import write_docbin
from ..files import move_directory
from ..text.language import known_languages, training_languages
from .adaptation import adapt
from .checkpoints import MIN_DEV_TEXTS
from .outputs import BEST, DESCRIPTION, LOG, UNFINISHED

SPLITS = ("train", "dev")


def train(config: Config, dataset: Dataset, output: Path, *, gpu_id: int = -1) -> Path:
    """Train, and return the folder of the pipeline that did best on the dev set, or
    the last if that is small. An earlier one in `output` is replaced only when the run
    has ended."""
    workplace = output / UNFINISHED if (output / BEST).exists() else output
    config = config.copy()
    config["training"]["logger"] = {
        "@loggers": "spacy-absa.Logger.v1",
        "output": str(workplace),
        "keep_paths": False,
        "keep_last": len(dataset.splits["dev"]) < MIN_DEV_TEXTS,
    }
    sourced = get_sourced_components(config)
    with TemporaryDirectory() as scratch:
        config["paths"] |= {s: str(Path(scratch, f"{s}.spacy")) for s in SPLITS}
        _write_corpus(dataset, config)
        nlp = init_nlp(config, use_gpu=gpu_id)
        _describe(nlp, dataset, {block["source"] for block in sourced.values()})
        if sourced:
            kept = config.get("absa", {}).get("kept", [])
            _write_corpus(adapt(nlp, dataset, sourced, kept), config)
        loop.train(nlp, use_gpu=gpu_id, stdout=sys.stdout)
    if workplace != output:
        move_directory(workplace / BEST, output / BEST)
        (workplace / LOG).replace(output / LOG)
        with suppress(OSError):  # It stays if the user has put something in it.
            workplace.rmdir()
    return output / BEST


def _write_corpus(dataset: Dataset, config: Config) -> None:
    for split in SPLITS:
        write_docbin(dataset.splits[split], Path(config["paths"][split]), dataset.lang)


def _describe(nlp: Language, dataset: Dataset, sources: set[str]) -> None:
    """A pipeline keeps the languages and the terms of use of those it started from."""
    languages: list[str] = []
    notes: list[str] = []
    for source in sources:
        start = spacy.load(source, exclude=nlp.component_names)
        languages += known_languages(start) or ()
        notes += start.meta.get("notes", "").splitlines()
    texts = [record["text"] for record in dataset.splits["train"]]
    languages += training_languages(texts, nlp.config["nlp"]["lang"])
    notes += dataset.terms_of_use.splitlines()
    nlp.meta["description"] = DESCRIPTION.format(dataset.name)
    nlp.meta["notes"] = "\n".join(dict.fromkeys(notes))
    nlp.meta["absa_languages"] = list(dict.fromkeys(languages))
