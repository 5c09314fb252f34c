"""The steps besides `train` that build a ready-made pipeline. See project.yml."""

from pathlib import Path

import spacy
import typer
from thinc.api import fix_random_seed
from tqdm import tqdm

import spacy_absa
from spacy_absa.data.datasets import load_test_records, write_dataset
from spacy_absa.distillation.run import distill
from spacy_absa.ready_made.mixture import build_mixture, practice_texts
from spacy_absa.ready_made.weights import pack
from spacy_absa.training.calibration import calibrate
from spacy_absa.training.corpus import make_examples

# The mixture has far more mere mentions than most reviews do. Both were chosen on the
# benchmarks' dev sets.
NEUTRAL_BIAS, NEUTRAL_THRESHOLD = -1.25, 0.95
# Above the thresholds with the best F1, which give too many plain facts a side.
THRESHOLDS = {"absa_term": 0.35, "absa_triples": 0.45}

app = typer.Typer(add_completion=False)


@app.command()
def mix(lang: str) -> None:
    """Write the training data to corpus/LANG."""
    write_dataset(build_mixture(lang), Path("corpus", lang))


@app.command()
def teach(start: Path, name: str, rank: int = 48, steps: int = 900) -> None:
    """Distil `en` into new adapters on START, and save it as training/NAME."""
    fix_random_seed(0)
    config = {"components.absa_transformer.model.adapter_rank": rank}
    teacher, student = spacy_absa.load("en"), spacy.load(start, config=config)
    with tqdm(total=steps) as bar:
        distill(teacher, student, practice_texts(), steps, progress=bar.update)
    Path("training", name).mkdir(parents=True, exist_ok=True)
    student.to_disk(Path("training", name, "model-best"))


@app.command()
def ship(name: str, rank: int = typer.Option()) -> None:
    """Put the adapters and heads of training/NAME into the package."""
    nlp = spacy.load(Path("training", name, "model-best"))
    if name != "en-fast":  # which has learnt it from its teacher
        network = nlp.get_pipe("absa_term").model.shims[0].network(False)
        neutral = nlp.get_pipe("absa_term").polarities.index("neutral")
        network.reasoner.output.bias.data[neutral] += NEUTRAL_BIAS
    topics = nlp.get_pipe("absa_categories")
    topics.cfg.pop("topics", None)
    calibrate(nlp, make_examples(nlp, load_test_records(Path("corpus", nlp.lang))))
    topics.cfg["neutral_threshold"] = NEUTRAL_THRESHOLD
    for head, threshold in THRESHOLDS.items():
        nlp.get_pipe(head).cfg["threshold"] = threshold
    nlp.meta |= {
        "name": "absa",
        "version": "0.1.0",
        "description": f"The ready-made pipeline {name} of spacy-absa.",
        "license": "MIT",
    }
    pack(nlp, Path("assets", "pipelines", name), rank)


if __name__ == "__main__":
    app()
