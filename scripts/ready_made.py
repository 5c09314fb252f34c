"""The two steps around training that build a ready-made pipeline."""

from pathlib import Path

import spacy
import typer

from spacy_absa.data.datasets import write_dataset
from spacy_absa.ready_made.mixture import build_mixture
from spacy_absa.ready_made.weights import pack

app = typer.Typer(add_completion=False)


@app.command()
def mix(name: str) -> None:
    """Write the training data to corpus/NAME."""
    write_dataset(build_mixture(), Path("corpus", name))


@app.command()
def ship(name: str) -> None:
    """Put the adapters and heads of training/NAME into the package."""
    nlp = spacy.load(Path("training", name, "model-best"))
    nlp.meta |= {"name": "absa", "license": "MIT", "absa_languages": ["en"]}
    pack(nlp, Path("assets", "pipelines", name))


if __name__ == "__main__":
    app()
