"""Time the ready-made pipelines and a Rest14 one beside SetFit, in one run.

    OMP_NUM_THREADS=1 TOKENIZERS_PARALLELISM=false \\
        python benchmarks/speed.py MODEL SETFIT_PYTHON

MODEL has `absa_term` and `absa_triples` on all-MiniLM-L6-v2. Each timing runs from
strings to results that have been read, on a pipeline that has just been loaded and
warmed up on other texts. Ours are the median of three, and SetFit's a single pass.
"""

import io
import sys
import tempfile
import time
from contextlib import redirect_stdout
from functools import partial
from pathlib import Path
from statistics import median

import spacy
import srsly
import torch
from peer import setfit
from results import save

import spacy_absa
from spacy_absa.data.datasets import load_dataset
from spacy_absa.pipeline.quantize import quantize
from spacy_absa.training.config import fill_config
from spacy_absa.training.run import train

FLOAT32 = {"components.absa_transformer.model.mixed_precision": False}
TOPICS = [
    *("food", "drinks", "service", "staff", "waiting time"),
    *("price", "portions", "atmosphere", "cleanliness", "location"),
]


def read(docs):
    for doc in docs:
        for items in (doc._.absa_terms, doc._.absa_triples, doc._.absa_categories):
            _ = [(item.span, item.polarity) for item in items or ()]
        _ = doc._.absa_opinions


def seconds(nlp, texts, warm_up, *, one_by_one=False):
    """The whole time, and the share of it outside the encoder's forward pass."""
    read(nlp.pipe(warm_up))
    shim = nlp.get_pipe("absa_transformer").model.shims[0]
    encode, inside = shim.encode, []

    def timed_encode(*arguments):
        start = time.perf_counter()
        hidden = encode(*arguments)
        inside.append(time.perf_counter() - start)
        return hidden

    shim.encode = timed_encode
    start = time.perf_counter()
    read(map(nlp, texts) if one_by_one else nlp.pipe(texts))
    whole = time.perf_counter() - start
    return whole, 1 - sum(inside) / whole


def aspects_a_second(dataset, scratch):
    """Training `absa_term`, with dev evaluations and saving counted in."""
    overrides = {"training.max_epochs": 2, "training.eval_frequency": 100}
    config = fill_config(dataset, components=["absa_term"], overrides=overrides)
    with redirect_stdout(io.StringIO()):
        train(config, dataset, scratch)
    last = list(srsly.read_jsonl(scratch / "log.jsonl"))[-1]
    texts = dataset.splits["train"]
    n_seen = (last["step"] + 1) * config["training"]["batcher"]["size"]
    return n_seen * sum(len(r["terms"]) for r in texts) / len(texts) / last["seconds"]


def main(model, python, scratch):
    dataset = load_dataset("rest14")
    sentences = [record["text"] for record in dataset.splits["test"]]
    warm_up = [record["text"] for record in dataset.splits["dev"]]
    reviews = [" ".join(sentences[i : i + 6]) for i in range(0, 360, 6)]
    nlp = spacy.load(model)
    quantize(nlp)
    nlp.to_disk(int8 := scratch / "int8")

    def rest14(model=model, exclude=("absa_triples",), **options):
        return partial(spacy.load, model, exclude=exclude, **options)

    def compare(name, theirs, texts, load, **options):
        runs = [seconds(load(), texts, warm_up, **options) for _ in range(3)]
        ours, outside = map(median, zip(*runs))
        figures = {"ours": len(texts) / ours, "peer": len(texts) / theirs}
        figures |= {"ratio": theirs / ours, "outside the encoder": f"{outside:.0%}"}
        save("speed", name, figures)

    with setfit(python) as peer:

        def peer_seconds(texts, one_by_one=False, threads=1):
            return peer("seconds", texts=texts, one_by_one=one_by_one, threads=threads)

        labelled = [record for record in dataset.splits["train"] if record["terms"]]
        pairs = peer("train", records=labelled[:400], steps=30)
        found = sum(map(len, peer("terms", texts=warm_up))) / len(warm_up)
        print(f"SetFit finds {found:.1f} terms a sentence.\n")
        theirs = peer_seconds(sentences)
        for name in ("en", "en-fast"):
            load = partial(spacy_absa.load, name, topics=TOPICS)
            compare(f"`{name}`, four heads and 10 topics", theirs, sentences, load)
        compare("Rest14", theirs, sentences, rest14())
        compare("… on a CPU without bf16", theirs, sentences, rest14(config=FLOAT32))
        compare("… after `optimize`", theirs, sentences, rest14(int8))
        few = sentences[:200]
        theirs = peer_seconds(few, one_by_one=True)
        compare("… `nlp(text)`", theirs, few, rest14(), one_by_one=True)
        compare("… with `absa_triples` too", theirs, sentences, rest14(exclude=()))
        compare("… six-sentence reviews", peer_seconds(reviews), reviews, rest14())
        aspects = aspects_a_second(dataset, scratch)
        figures = {"ours": aspects, "peer": pairs, "ratio": aspects / pairs}
        save("speed", "… training: our aspects, and SetFit's pairs", figures)
        torch.set_num_threads(2)
        theirs = peer_seconds(sentences, threads=2)
        compare("… two threads", theirs, sentences, rest14())


if __name__ == "__main__":
    if len(sys.argv) != 3 or torch.get_num_threads() != 1:
        sys.exit(__doc__)
    with tempfile.TemporaryDirectory() as folder:
        main(*sys.argv[1:], Path(folder))
