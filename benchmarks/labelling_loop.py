"""Topic F1 after `sample` and `train --from`, with gold labels for the person.

    python benchmarks/labelling_loop.py en --split dev [--section.key VALUE ...]

The sentences come from each trade's training set, less any that are in its dev or test
set. Only the results of `--split test` are recorded.
"""

import argparse
import csv
import io
import re
import tempfile
import time
from contextlib import redirect_stdout
from pathlib import Path

import srsly
from no_labels import TOPICS, UNSEEN, read_sets, score_topics
from results import save

import spacy_absa
from spacy_absa.cli import app
from spacy_absa.data.datasets import load_dataset
from spacy_absa.data.splits import text_key
from spacy_absa.records import category_name
from spacy_absa.sampling.run import sample_file

TRADES = ("books", "clothing", "laptops")
SIZES = (50, 200, 800)
MEMD_POLARITIES = {"POS": "positive", "NEG": "negative", "NEU": "neutral"}


def read_source(trade):
    """Each training sentence, with its (category, polarity) labels."""
    if trade == "laptops":
        for record in load_dataset("lap16").splits["train"]:
            labels = [(category_name(x), x["polarity"]) for x in record["triples"]]
            yield record["text"], labels
        return
    for row in srsly.read_json(UNSEEN.parent / "memd" / trade.title() / "Train.json"):
        quads = row["quadruples"]
        labels = [(x["category"], MEMD_POLARITIES[x["sentiment"]]) for x in quads]
        yield row["raw_words"], labels


def read_pool(trade):
    """The person's answers: for each sentence, its (topic, polarity) labels."""
    scored = [*read_sets([trade], "dev")[trade], *read_sets([trade], "test")[trade]]
    held_out = set(map(text_key, scored))
    return {
        text: {
            (topic, polarity)
            for category, polarity in labels
            for topic, pattern in TOPICS[trade].items()
            if re.fullmatch(pattern, category.lower())
        }
        for text, labels in read_source(trade)
        if text_key({"text": text}) not in held_out
    }


def write_corrected_sample(nlp, trade, size, seed, folder):
    pool = read_pool(trade)
    answers = {text_key({"text": text}): labels for text, labels in pool.items()}
    reviews, table = folder / "reviews.jsonl", folder / "to-check.csv"
    srsly.write_jsonl(reviews, ({"text": text} for text in pool))
    options = {"topics": list(TOPICS[trade]), "with_terms": False, "overwrite": True}
    chosen = sample_file(nlp, reviews, table, size=size, seed=seed, **options)
    with table.open("w", encoding="utf-8", newline="") as file:
        writer = csv.writer(file)
        writer.writerow(["text", "topic", "polarity"])
        for text, _, _ in chosen:
            # A part of a source's sentence has no gold, so the person leaves it out.
            if (labels := answers.get(text_key({"text": text}))) is not None:
                writer.writerows([text, *x] for x in sorted(labels) or [("", "")])
    return table


def main(folder):
    parser = argparse.ArgumentParser(usage=__doc__)
    parser.add_argument("pipeline")
    parser.add_argument("--split", choices=("dev", "test"), default="dev")
    parser.add_argument("--trades", nargs="+", choices=TRADES, default=TRADES)
    parser.add_argument("--sizes", nargs="+", type=int, default=SIZES)
    parser.add_argument("--seed", type=int, default=0)
    args, overrides = parser.parse_known_args()
    start = spacy_absa.load(args.pipeline)
    for trade in args.trades:
        scored = read_sets([trade], args.split)
        figures = {"no labels": score_topics(start, scored)[trade]}
        for size in args.sizes:
            table = write_corrected_sample(start, trade, size, args.seed, folder)
            command = ["train", str(table), "--from", args.pipeline, *overrides]
            command += ["--output", str(folder), "--system.seed", str(args.seed)]
            began = time.perf_counter()
            with redirect_stdout(io.StringIO()):
                app(command, standalone_mode=False)
            seconds = time.perf_counter() - began
            trained = spacy_absa.load(folder / "model-best")
            figures[f"{size} sentences"] = score_topics(trained, scored)[trade]
            print(trade, figures, f"trained in {seconds:.0f} s", flush=True)
        if args.split == "test":
            save("labelling-loop", trade, figures, args.seed)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(scratch))
