"""Tells what the commands that train and score wrote from a user's own files."""

from pathlib import Path
from typing import Any

import srsly
from spacy.util import load_config

from ..files import check_output
from ..records import Record

BEST, LOG = "model-best", "log.jsonl"
# Where a run keeps its work while an earlier run's is in the output folder.
UNFINISHED = "unfinished"
DESCRIPTION = "Aspect-based sentiment, trained on {}."
DISTILLED = "Aspect-based sentiment, distilled from a larger pipeline."
_PIPELINE_FILES = {"config.cfg", "meta.json", "tokenizer", "vocab"}


def check_training_output(
    folder: Path, inputs: list[str | Path | None], overwrite: bool
) -> None:
    if folder.is_file():
        raise ValueError(f"{folder} is a file, and --output names a folder.")
    for place in (folder, folder / UNFINISHED):
        for name, is_ours in ((BEST, _is_trained), (LOG, _is_log)):
            check_output(
                place / name, is_ours=is_ours, inputs=inputs, overwrite=overwrite
            )


def _is_trained(folder: Path) -> bool:
    meta: Any = srsly.read_json(folder / "meta.json")
    described = meta.get("description", "").startswith(DESCRIPTION.partition("{")[0])
    return described and _is_only_a_pipeline(folder) and not is_optimized(folder)


def is_distilled(folder: Path) -> bool:
    meta: Any = srsly.read_json(folder / "meta.json")
    described = meta.get("description") == DISTILLED
    return described and _is_only_a_pipeline(folder) and not is_optimized(folder)


def is_optimized(folder: Path) -> bool:
    text = (folder / "config.cfg").read_text("utf-8")
    return "spacy-absa.OnnxTransformer" in text and _is_only_a_pipeline(folder)


def _is_only_a_pipeline(folder: Path) -> bool:
    """Whatever a user has put in the folder would be lost with it."""
    components = load_config(folder / "config.cfg").get("components", {})
    names = {path.name for path in folder.iterdir()} - {".DS_Store"}
    return names <= {*_PIPELINE_FILES, *components}


def _is_log(path: Path) -> bool:
    return all(
        isinstance(line, dict) and {"epoch", "step", "seconds", "score"} <= line.keys()
        for line in srsly.read_jsonl(path)
    )


def is_scores(path: Path) -> bool:
    scores = srsly.read_json(path)
    return isinstance(scores, dict) and all(x.startswith("absa_") for x in scores)


def is_uncorrected_mistakes(path: Path, records: list[Record]) -> bool:
    """The file is there to be corrected, and from then on it is the user's work."""

    def labels(record: Record) -> str:
        return srsly.json_dumps({**record, "meta": None}, sort_keys=True)

    gold = set(map(labels, records))
    return all(
        isinstance(line, dict)
        and "missed" in (line.get("meta") or ())
        and labels(line) in gold
        for line in srsly.read_jsonl(path)
    )
