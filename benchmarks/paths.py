"""Time the other ways in which people call a pipeline.

    OMP_NUM_THREADS=1 python benchmarks/paths.py MODEL CORPUS [N_TEXTS]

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


def time_stages(nlp, texts):
    docs = []
    seconds = {"tokenizer": timed(lambda: docs.extend(map(nlp.make_doc, texts)))}
    for name, pipe in nlp.pipeline:
        seconds[name] = timed(partial(list, pipe.pipe(docs, batch_size=nlp.batch_size)))
    return seconds


def with_spans(nlp, record):
    doc = nlp.make_doc(record["text"])
    doc.spans["given"] = [
        doc.char_span(term["start"], term["end"], alignment_mode="expand")
        for term in record["terms"]
    ]
    return doc


def main(model, corpus, n_texts=None):
    for name, arguments in {
        "--help": ["-m", "spacy_absa", "--help"],
        "import": ["-c", "import spacy; spacy.blank('en')"],
    }.items():
        run = partial(subprocess.run, [sys.executable, *arguments], capture_output=True)
        print(f"{name}: {timed(run):.2f} s")
    nlp = spacy.load(model)
    print(f"spacy.load: {timed(partial(spacy.load, model)):.2f} s")
    records = load_test_records(corpus)[: n_texts and int(n_texts)]
    texts = [record["text"] for record in records]
    heads = nlp.pipe_names[1:]
    report("all heads", nlp, texts)
    stages = [time_stages(nlp, texts) for _ in range(3)]
    seconds = {name: median(own[name] for own in stages) for name in stages[0]}
    for head in heads:
        print(
            f"{head} adds {seconds[head] / (sum(seconds.values()) - seconds[head]):.0%}"
        )
    if "absa_term" in heads:
        report("n_process=2", nlp, texts * 12, passes=1, n_process=2)
        config = {"components.absa_term.candidates_key": "given"}
        nlp = spacy.load(model, config=config, exclude=heads[1:])
        report("supplied spans", nlp, [with_spans(nlp, record) for record in records])


if __name__ == "__main__":
    if len(sys.argv) not in (3, 4):
        sys.exit(__doc__)
    main(*sys.argv[1:])
