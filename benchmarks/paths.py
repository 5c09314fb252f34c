"""Time the other ways in which people call a pipeline.

    OMP_NUM_THREADS=1 python benchmarks/paths.py MODEL CORPUS

The texts are the corpus's test set. Rates are the median of three passes.
"""

import subprocess
import sys
import time
from functools import partial
from statistics import median

import spacy

from spacy_absa.data.datasets import load_test_records


def timed(function):
    start = time.perf_counter()
    function()
    return time.perf_counter() - start


def report(name, nlp, inputs, passes=3, **options):
    def run():
        return [doc._.absa for doc in nlp.pipe(inputs, **options)]

    seconds = median(timed(run) for _ in range(passes))
    print(f"{name}: {len(inputs) / seconds:,.1f} texts/s", flush=True)
    return seconds


def with_spans(nlp, record):
    doc = nlp.make_doc(record["text"])
    doc.spans["given"] = [
        doc.char_span(term["start"], term["end"], alignment_mode="expand")
        for term in record["terms"]
    ]
    return doc


def main(model, corpus):
    for name, arguments in {
        "--help": ["-m", "spacy_absa", "--help"],
        "import": ["-c", "import spacy; spacy.blank('en')"],
    }.items():
        run = partial(subprocess.run, [sys.executable, *arguments], capture_output=True)
        print(f"{name}: {timed(run):.2f} s")
    nlp = spacy.load(model)
    print(f"spacy.load: {timed(partial(spacy.load, model)):.2f} s")
    records = load_test_records(corpus)
    texts = [record["text"] for record in records]
    heads = nlp.pipe_names[1:]
    whole = report("all heads", nlp, texts)
    for head in heads if len(heads) > 1 else ():
        rest = report(f"without {head}", nlp, texts, disable=[head])
        print(f"  it adds {whole / rest - 1:.0%}")
    if "absa_term" in heads:
        report("n_process=2", nlp, (texts * 20)[:8000], passes=1, n_process=2)
        config = {"components.absa_term.candidates_key": "given"}
        nlp = spacy.load(model, config=config, exclude=heads[1:])
        report("supplied spans", nlp, [with_spans(nlp, record) for record in records])


if __name__ == "__main__":
    if len(sys.argv) != 3:
        sys.exit(__doc__)
    main(*sys.argv[1:])
