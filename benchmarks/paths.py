"""Time the ways in which people call a pipeline, on a quiet machine with two cores.

    OMP_NUM_THREADS=1 python benchmarks/paths.py PIPELINE [COLUMN]

The texts are the 800 Rest14 test sentences, repeated where a row needs more.
"""

import os
import subprocess
import sys
import tempfile
import time
from functools import partial
from pathlib import Path
from statistics import median

import srsly
from results import save
from speed import TOPICS, read

import spacy_absa
from spacy_absa.data.datasets import load_test_records

MANY_TOPICS = [
    f"{trade} {topic}" for trade in ("lunch", "dinner", "bar") for topic in TOPICS
]
SECONDS_OF_WORK = 30  # for the rows with several processes, so that starting is little


def timed(function):
    start = time.perf_counter()
    function()
    return time.perf_counter() - start


def cost_of_topics(nlp, texts):
    """The time of the head that judges them, as a share of all the rest."""
    nlp.get_pipe("absa_categories").set_topics(MANY_TOPICS)
    nlp(texts[0])  # which encodes the names
    docs = []
    seconds = {"tokenizer": timed(lambda: docs.extend(map(nlp.make_doc, texts)))}
    for name, pipe in nlp.pipeline:
        seconds[name] = timed(partial(list, pipe.pipe(docs, batch_size=nlp.batch_size)))
    own = seconds.pop("absa_categories")
    return own / sum(seconds.values())


def command_seconds(pipeline, texts, folder):
    """All of `analyze`, with its default number of processes and threads."""
    source = folder / "reviews.jsonl"
    srsly.write_jsonl(source, ({"text": text} for text in texts))
    command = [sys.executable, "-m", "spacy_absa", "analyze", pipeline, source]
    command += ["--output", folder / "results.jsonl"]
    variables = {k: x for k, x in os.environ.items() if not k.endswith("_NUM_THREADS")}
    options = {"env": variables, "check": True, "capture_output": True}
    return timed(partial(subprocess.run, command, **options))


def main(folder, pipeline, column=None):
    texts = [record["text"] for record in load_test_records("rest14")]
    nlp = spacy_absa.load(pipeline)
    read(nlp.pipe(texts[:100]))
    rate = len(texts) / median(timed(lambda: read(nlp.pipe(texts))) for _ in range(3))
    many = texts * 5 * max(1, round(SECONDS_OF_WORK * rate / len(texts) / 5))
    in_two = len(many) / timed(lambda: read(nlp.pipe(many, n_process=2)))
    alone = 200 / timed(lambda: read(map(nlp, texts[:200])))
    command = len(many) / command_seconds(pipeline, many, folder)
    figures = {
        "`nlp.pipe`, texts a second": round(rate),
        "`nlp(text)`, texts a second": round(alone),
        "`n_process=2`, against one process": f"{in_two / rate:.2f}×",
        "`analyze` with its start, against `nlp.pipe`": f"{command / rate:.2f}×",
        "`analyze` of one review, seconds": command_seconds(
            pipeline, texts[:1], folder
        ),
    }
    if "absa_categories" in nlp.pipe_names:
        figures["Time that 30 topics add"] = f"{cost_of_topics(nlp, texts):.0%}"
    save("paths", column or f"`{pipeline}`", figures)


if __name__ == "__main__":
    if len(sys.argv) not in (2, 3):
        sys.exit(__doc__)
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(scratch), *sys.argv[1:])
