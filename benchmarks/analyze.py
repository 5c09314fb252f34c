"""Time `analyze` against `nlp.pipe`, with two workers, and on one and two Ray actors.

    OMP_NUM_THREADS=1 python benchmarks/analyze.py MODEL TEXTS_FILE

TEXTS_FILE is any file that `analyze` reads. Every process has one thread. Start-up
is left out: the first quarter of the rows, and at least two batches, is not timed,
so that both workers have loaded the model. Reading the input is counted.
"""

import sys
import tempfile
import time
from importlib.util import find_spec
from pathlib import Path

import spacy
import torch

from spacy_absa.analysis.reviews import read_reviews
from spacy_absa.analysis.run import BATCH_ROWS, analyze_file

RUNS = {
    "analyze": ("nlp.pipe", {}),
    "--workers 2": ("analyze", {"workers": 2}),
    "1 Ray actor": ("analyze", {"workers": 1, "ray_address": "local"}),
    "2 Ray actors": ("1 Ray actor", {"workers": 2, "ray_address": "local"}),
}


def warm_up(rows: int) -> int:
    return max(2 * BATCH_ROWS, rows // 4)


def pipe_rate(model: str, texts: list[str]) -> float:
    nlp, warm = spacy.load(model), warm_up(len(texts))
    for _ in nlp.pipe(texts[:warm]):
        pass
    start = time.perf_counter()
    for _ in nlp.pipe(texts[warm:]):
        pass
    return len(texts[warm:]) / (time.perf_counter() - start)


def analyze_rate(
    model: str, source: Path, output: Path, **options
) -> tuple[float, float]:
    """Rows a second once running, and the seconds that the whole run took."""
    reached = {}

    def progress(done: int, total: int) -> None:
        reached[done] = time.perf_counter()

    start = time.perf_counter()
    rows, _ = analyze_file(model, source, output, progress=progress, **options)
    whole = time.perf_counter() - start
    warm = min(done for done in reached if done >= warm_up(rows))
    analysing = (reached[rows] - reached[warm]) / (rows - warm)
    reading = (reached[0] - start) / rows
    return 1 / (analysing + reading), whole


def main(model: str, source: Path) -> None:
    if torch.get_num_threads() != 1:
        sys.exit("Set OMP_NUM_THREADS=1.")
    texts = [review.text for review in read_reviews(source)]
    if len(texts) < 4 * BATCH_ROWS:
        sys.exit(
            f"Give at least {4 * BATCH_ROWS:,} texts; 40,000 give steadier figures."
        )
    rates = {"nlp.pipe": pipe_rate(model, texts)}
    print(f"{len(texts):,} texts\nnlp.pipe      {rates['nlp.pipe']:8,.0f} texts/s")
    with tempfile.TemporaryDirectory() as folder:
        output, first = Path(folder) / "results.jsonl", None
        for name, (baseline, options) in RUNS.items():
            if "ray_address" in options and not find_spec("ray"):
                continue
            rates[name], whole = analyze_rate(model, source, output, **options)
            first = first or output.read_bytes()
            print(
                f"{name:13} {rates[name]:8,.0f} texts/s  "
                f"{rates[name] / rates[baseline]:.2f} x {baseline:12} "
                f"{whole:6.1f} s with start-up  "
                f"{'same' if output.read_bytes() == first else 'DIFFERENT'} results"
            )


if __name__ == "__main__":
    if len(sys.argv) != 3:
        sys.exit(__doc__)
    main(sys.argv[1], Path(sys.argv[2]))
