"""Train and score the runs of one table of docs/benchmarks.md, and print the table.

    python benchmarks/accuracy.py TABLE [--seeds 3] [--only ROW ...] [--gpu-id 0]

Scores and logs are kept under metrics/TABLE/, and a run that is there is not repeated.
`--seeds 0` prints what is there.
"""

import argparse
import json
import shutil
from pathlib import Path
from statistics import fmean, stdev

import spacy
from spacy.cli._util import setup_gpu
from tables import TABLES

from spacy_absa.cli import app
from spacy_absa.data.datasets import load_dataset, load_test_records, write_dataset
from spacy_absa.data.splits import drop_leaks
from spacy_absa.training.evaluation import evaluate


def write_corpus(names, unseen, folder):
    dataset = load_dataset(*names)
    for name in unseen:
        dataset.splits["test"] += load_test_records(name)
        drop_leaks(dataset.splits)
    write_dataset(dataset, folder)


def trained(table, name, seed, gpu_id):
    """The folder of a row's pipeline, which is trained unless it is there."""
    row = TABLES[table].rows[name]
    output = Path("training", table, row.trained_as or name, str(seed))
    if not (output / "finished").exists():
        data, _, options = row.train.partition(" ")
        if row.start:
            options += f" --from {trained(table, row.start, seed, gpu_id)}"
        options += f" --output {output} --system.seed {seed} --gpu-id {gpu_id}"
        write_corpus(data.split("+"), row.unseen, output / "corpus")
        app(f"train {output / 'corpus'} {options}".split(), standalone_mode=False)
        (output / "finished").touch()
    return output / "model-best"


def run(table, name, seed, gpu_id):
    row = TABLES[table].rows[name]
    scores = Path("metrics", table, name, f"{seed}.json")
    if scores.exists():
        return
    pipeline = trained(table, name, seed, gpu_id)
    nlp = spacy.load(pipeline, config=row.settings or {})
    found, _ = evaluate(nlp, load_test_records(row.test or row.train.split()[0]))
    scores.parent.mkdir(parents=True, exist_ok=True)
    shutil.copy(pipeline.parent / "log.jsonl", scores.with_suffix(".jsonl"))
    scores.write_text(json.dumps(found))


def read_runs(table, name):
    paths = sorted(Path("metrics", table, name).glob("*.json"))
    return [json.loads(path.read_text()) for path in paths]


def cell(runs, score):
    values = [100 * run[f"absa_{score}"] for run in runs if f"absa_{score}" in run]
    if len(values) > 1:
        return f"{fmean(values):.1f} ± {stdev(values):.1f}"
    return f"{values[0]:.1f}" if values else ""


def show(table):
    scores = TABLES[table].scores
    print(f"| | seeds | {' | '.join(scores)} |\n|---|{'--:|' * (1 + len(scores))}")
    for name in TABLES[table].rows:
        runs = read_runs(table, name)
        print(f"| {name} | {len(runs)} | {' | '.join(cell(runs, s) for s in scores)} |")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(usage=__doc__)
    parser.add_argument("table", choices=TABLES)
    parser.add_argument("--seeds", type=int, default=3)
    parser.add_argument("--only", nargs="+")
    parser.add_argument("--gpu-id", type=int, default=-1)
    options = parser.parse_args()
    setup_gpu(options.gpu_id, silent=True)
    for seed in range(options.seeds):
        for name in options.only or TABLES[options.table].rows:
            run(options.table, name, seed, options.gpu_id)
    show(options.table)
