"""Adapt a pipeline to laptops with a few labelled sentences, beside SetFit.

    python benchmarks/adaptation.py MODEL SETFIT_PYTHON

Both get the same Lap14 training sentences, drawn at random, and no others: our dev set
is a tenth of them. Both are scored by our scorer on the whole Lap14 test set.
"""

import random
import sys
import tempfile
from pathlib import Path

import spacy
import srsly
from accuracy import spacy_absa
from peer import setfit

from spacy_absa.data.datasets import load_dataset
from spacy_absa.training import comparison
from spacy_absa.training.evaluation import evaluate
from spacy_absa.training.scorers import micro_f

SETFIT_STEPS = 100


def main(model, python, scratch):
    splits = load_dataset("lap14").splits
    test, labelled = splits["test"], random.Random(0).sample(splits["train"], 200)

    def score(path):
        return evaluate(spacy.load(path), test)[0]["absa_term_e2e_f"]

    rows = [f"| 0 | {100 * score(model):.1f} | |"]
    with setfit(python) as peer:
        for n in (50, 100, 200):
            srsly.write_jsonl(file := scratch / "labels.jsonl", labelled[:n])
            spacy_absa(f"train {file} --from {model} --output {scratch}")
            peer("train", records=labelled[:n], steps=SETFIT_STEPS)
            found = peer("terms", texts=[record["text"] for record in test])
            pairs = [(gold, {"terms": terms}) for gold, terms in zip(test, found)]
            theirs = micro_f("e2e", comparison.judged_terms, pairs)["e2e_f"]
            ours = score(scratch / "model-best")
            rows.append(f"| {n} | {100 * ours:.1f} | {100 * theirs:.1f} |")
    print("| sentences | ours | SetFit |\n|--:|--:|--:|", *rows, sep="\n")


if __name__ == "__main__":
    if len(sys.argv) != 3:
        sys.exit(__doc__)
    with tempfile.TemporaryDirectory() as folder:
        main(*sys.argv[1:], Path(folder))
