import sys
from collections import defaultdict
from collections.abc import Callable
from functools import partial
from pathlib import Path
from statistics import fmean
from typing import IO, Any

import srsly
from spacy.language import Language
from spacy.util import registry
from wasabi import row

from ..files import replacing_file
from .checkpoints import Checkpoints
from .outputs import BEST, LOG


@registry.loggers("spacy-absa.Logger.v1")
def build_logger(
    output: str | None = None, keep_paths: bool = True, keep_last: bool = False
) -> Callable:
    """Prints losses, the DQN's TD loss and episode reward, and the dev scores.

    With `output`, it keeps them in `output/log.jsonl` and saves `output/model-best`,
    which with `keep_last` is the latest checkpoint whatever its score. Without
    `keep_paths`, the saved config names no corpus.
    """
    folder = Path(output) if output else None
    return partial(_start, folder, keep_paths=keep_paths, keep_last=keep_last)


def _start(
    output: Path | None,
    nlp: Language,
    stdout: IO = sys.stdout,
    stderr: IO = sys.stderr,
    **options: bool,
) -> tuple[Callable[[dict[str, Any] | None], None], Callable[[], None]]:
    # Training again from the saved config must not overwrite this run.
    defaults = {"output": None, "keep_paths": True, "keep_last": False}
    nlp.config["training"]["logger"] |= defaults
    checkpoints = Checkpoints(nlp, output / BEST, **options) if output else None
    weights = nlp.config["training"]["score_weights"]
    score_names = [name for name, weight in weights.items() if weight is not None]
    metrics: dict[str, list[float]] = defaultdict(list)
    entries: list[dict[str, Any]] = []

    def log_step(info: dict[str, Any] | None) -> None:
        for _, pipe in nlp.pipeline:
            for name, value in getattr(pipe, "metrics", {}).items():
                metrics[name].append(value)
        if info is None:
            return
        n_steps = info["step"] - (entries[-1]["step"] if entries else -1)
        entry = {
            **{name: info[name] for name in ("epoch", "step", "seconds")},
            **{f"{name}_loss": x / n_steps for name, x in info["losses"].items()},
            **{name: fmean(values) for name, values in metrics.items()},
            **{name: info["other_scores"].get(name) for name in score_names},
            "score": info["score"],
        }
        metrics.clear()
        _print(entry, stdout, header=not entries or entries[-1].keys() != entry.keys())
        entries.append(entry)
        if output and checkpoints:
            checkpoints.offer(info["step"], info["score"])
            with replacing_file(output / LOG) as path:
                srsly.write_jsonl(path, entries)

    return log_step, lambda: None


def _print(entry: dict[str, Any], stream: IO, *, header: bool) -> None:
    names = [name.removeprefix("absa_") for name in entry]
    cells = [f"{x:.3f}" if isinstance(x, float) else x for x in entry.values()]
    widths = [max(len(name), 5) for name in names]
    for line in (names, cells) if header else (cells,):
        line = ["-" if cell is None else cell for cell in line]
        print(row(line, widths=widths, aligns="r", spacing=2), file=stream, flush=True)
