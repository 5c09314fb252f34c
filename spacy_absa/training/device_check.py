"""Trains, saves, loads and predicts on a device, and compares it with the CPU."""

import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple

import spacy
import srsly
from spacy.language import Language
from thinc.api import Config, get_torch_default_device, use_ops

from ..annotations import get_record
from ..data.datasets import Dataset
from ..records import LABEL_KEYS, category_name
from .outputs import LOG
from .run import train

N_SCORED = 200
N_THREADS = 4
# Devices round differently, which tips the findings that lie on a threshold.
MIN_AGREEMENT = 0.95


class Check(NamedTuple):
    name: str
    result: str
    passed: bool = True


def check_device(
    config: Config, dataset: Dataset, folder: Path, gpu_id: int, n_texts: int
) -> Iterator[Check]:
    """On the device that `use_gpu` chose. `folder` takes the trained pipeline."""
    device = get_torch_default_device()
    records = dataset.splits["train"]
    # The question is whether it learns at all, so it is scored on what it is taught.
    dataset = replace(dataset, splits={"train": records, "dev": records[:N_SCORED]})
    start = time.perf_counter()
    best = train(config, dataset, folder, gpu_id=gpu_id)
    seconds = time.perf_counter() - start
    log: list[Any] = list(srsly.read_jsonl(folder / LOG))
    first, last = log[0], log[-1]
    yield Check(
        "training",
        f"{last['step']} steps in {seconds:.0f} s; "
        f"score from {first['score']:.2f} to {last['score']:.2f}",
        last["score"] > first["score"],
    )

    nlp = spacy.load(best)
    pipes: list[Any] = [pipe for _, pipe in nlp.pipeline]
    devices = {shim.device for pipe in pipes for shim in pipe.model.shims}
    yield Check(
        "loading", f"weights on {', '.join(map(str, devices))}", devices == {device}
    )

    texts = [record["text"] for record in records[:n_texts]]
    found, speed = _predict(nlp, texts)
    yield Check("prediction", f"{speed:,.0f} texts a second", bool(found))
    with ThreadPoolExecutor(N_THREADS) as pool:
        threaded = list(pool.map(lambda _: _findings(nlp, texts), range(N_THREADS)))
    agreement = min(_agreement(found, own) for own in threaded)
    yield Check(
        f"{N_THREADS} threads",
        f"{agreement:.1%} of findings agree",
        agreement >= MIN_AGREEMENT,
    )

    with use_ops("numpy"):
        on_cpu, speed = _predict(spacy.load(best), texts)
    agreement = _agreement(found, on_cpu)
    yield Check(
        "on the CPU",
        f"{speed:,.0f} texts a second; {agreement:.1%} of findings agree",
        agreement >= MIN_AGREEMENT,
    )


def _predict(nlp: Language, texts: list[str]) -> tuple[set[tuple], float]:
    _findings(nlp, texts)  # to warm up
    start = time.perf_counter()
    return _findings(nlp, texts), len(texts) / (time.perf_counter() - start)


def _findings(nlp: Language, texts: list[str]) -> set[tuple]:
    return {
        (i, key, item["start"], item["end"], category_name(item), item["polarity"])
        for i, doc in enumerate(nlp.pipe(texts))
        for key in LABEL_KEYS
        for item in get_record(doc).get(key, ())
        if item["polarity"]
    }


def _agreement(one: set[tuple], other: set[tuple]) -> float:
    return 2 * len(one & other) / max(1, len(one) + len(other))
