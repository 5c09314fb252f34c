"""Calls spaCy's own training on a dataset."""

import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from spacy.language import Language
from spacy.training import loop
from spacy.training.initialize import init_nlp
from thinc.api import Config

from ..data.datasets import Dataset, write_dataset
from ..pipeline.base import AbsaPipe
from ..text.language import training_languages
from .corpus import make_examples


def train(config: Config, dataset: Dataset, output: Path, *, gpu_id: int = -1) -> Path:
    """Train, and return the folder of the pipeline that did best on the dev set."""
    config = config.copy()
    config["training"]["logger"] = {
        "@loggers": "spacy-absa.Logger.v1",
        "output": str(output),
    }
    with TemporaryDirectory() as corpus:
        write_dataset(dataset, Path(corpus))
        config["paths"] |= {
            s: str(Path(corpus, f"{s}.spacy")) for s in ("train", "dev")
        }
        nlp = init_nlp(config, use_gpu=gpu_id)
        _add_new_labels(nlp, config, dataset)
        nlp.meta["description"] = f"Aspect-based sentiment, trained on {dataset.name}."
        nlp.meta["notes"] = dataset.terms_of_use
        texts = [record["text"] for record in dataset.splits["train"]]
        nlp.meta["absa_languages"] = training_languages(texts, nlp.lang)
        loop.train(nlp, use_gpu=gpu_id, stdout=sys.stdout)
    return output / "model-best"


def _add_new_labels(nlp: Language, config: Config, dataset: Dataset) -> None:
    """spaCy does not initialise sourced components, so they have the old labels."""
    for name, pipe in nlp.pipeline:
        if isinstance(pipe, AbsaPipe) and "source" in config["components"][name]:
            pipe.add_labels(make_examples(nlp, dataset.splits["train"]))
