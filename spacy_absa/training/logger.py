import sys
from collections import defaultdict
from collections.abc import Callable
from functools import partial
from pathlib import Path
from statistics import fmean
from typing import IO, Any

import srsly
from spacy.language import Language
from spacy.training.loop import create_before_to_disk_callback
from spacy.util import registry
from wasabi import row

from ..files import replacing_directory, replacing_file
from .outputs import BEST, LOG


@registry.loggers("spacy-absa.Logger.v1")
def build_logger(output: str | None = None, keep_paths: bool = True) -> Callable:
    """Prints losses, the DQN's TD loss and episode reward, and the dev scores.

    With `output`, it keeps them in `output/log.jsonl` and saves `output/model-best`.
    spaCy deletes its own `model-best` before writing the next, so an interruption
    could leave none. Without `keep_paths`, the saved config names no corpus.
    """
    return partial(_start, Path(output) if output else None, keep_paths)


def _start(
    output: Path | None,
    keep_paths: bool,
    nlp: Language,
    stdout: IO = sys.stdout,
    stderr: IO = sys.stderr,
) -> tuple[Callable[[dict[str, Any] | None], None], Callable[[], None]]:
    # Training again from the saved config must not overwrite this run.
    nlp.config["training"]["logger"] |= {"output": None, "keep_paths": True}
    block = nlp.config["training"]["before_to_disk"]
    callback = registry.resolve({"callback": block})["callback"]
    before_to_disk = create_before_to_disk_callback(callback)
    weights = nlp.config["training"]["score_weights"]
    score_names = [name for name, weight in weights.items() if weight is not None]
    figures: dict[str, list[float]] = defaultdict(list)
    entries: list[dict[str, Any]] = []

    def log_step(info: dict[str, Any] | None) -> None:
        for _, pipe in nlp.pipeline:
            for name, value in getattr(pipe, "figures", {}).items():
                figures[name].append(value)
        if info is None:
            return
        n_steps = info["step"] - (entries[-1]["step"] if entries else -1)
        entry = {
            **{name: info[name] for name in ("epoch", "step", "seconds")},
            **{f"{name}_loss": x / n_steps for name, x in info["losses"].items()},
            **{name: fmean(values) for name, values in figures.items()},
            **{name: info["other_scores"].get(name) for name in score_names},
            "score": info["score"],
        }
        figures.clear()
        _print(entry, stdout, header=not entries or entries[-1].keys() != entry.keys())
        entries.append(entry)
        if output is None:
            return
        # The first score is that of weights that have learnt nothing yet.
        trained = [earlier["score"] for earlier in entries if earlier["step"]]
        if trained and entry["score"] >= max(trained):
            _save(before_to_disk(nlp), output / BEST, keep_paths)
        with replacing_file(output / LOG) as path:
            srsly.write_jsonl(path, entries)

    return log_step, lambda: None


def _save(nlp: Language, path: Path, keep_paths: bool) -> None:
    with replacing_directory(path) as directory:
        nlp.to_disk(directory)
        if not keep_paths:
            config = nlp.config.copy()
            config["paths"] |= {"train": None, "dev": None}
            config.to_disk(directory / "config.cfg", interpolate=False)


def _print(entry: dict[str, Any], stream: IO, *, header: bool) -> None:
    names = [name.removeprefix("absa_") for name in entry]
    cells = [f"{x:.3f}" if isinstance(x, float) else x for x in entry.values()]
    widths = [max(len(name), 5) for name in names]
    for line in (names, cells) if header else (cells,):
        line = ["-" if cell is None else cell for cell in line]
        print(row(line, widths=widths, aligns="r", spacing=2), file=stream, flush=True)
