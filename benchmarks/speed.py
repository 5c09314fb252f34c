"""Time a Rest14 pipeline beside SetFit's AbsaModel, in one run.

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
from pathlib import Path
from statistics import median

import spacy
import srsly
import torch
from peer import setfit

from spacy_absa.data.datasets import load_dataset
from spacy_absa.training.config import fill_config
from spacy_absa.training.quantize import quantize
from spacy_absa.training.run import train

FLOAT32 = {"components.absa_transformer.model.mixed_precision": False}


def read(docs):
    for doc in docs:
        for item in (*(doc._.absa_terms or ()), *(doc._.absa_triples or ())):
            _ = item.span.text, item.polarity


def seconds(model, texts, warm_up, *, one_by_one=False, **load_options):
    """The whole time, and the share of it outside the encoder's forward pass."""
    nlp = spacy.load(model, **load_options)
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

    def compare(name, theirs, texts, model=model, exclude=("absa_triples",), **options):
        runs = [
            seconds(model, texts, warm_up, exclude=exclude, **options) for _ in range(3)
        ]
        ours, outside = map(median, zip(*runs))
        rates = f"{len(texts) / ours:,.1f} | {len(texts) / theirs:,.1f}"
        print(f"| {name} | {rates} | {theirs / ours:.1f} | {outside:.0%} |", flush=True)

    with setfit(python) as peer:

        def peer_seconds(texts, one_by_one=False, threads=1):
            return peer("seconds", texts=texts, one_by_one=one_by_one, threads=threads)

        labelled = [record for record in dataset.splits["train"] if record["terms"]]
        pairs = peer("train", records=labelled[:400], steps=30)
        found = sum(map(len, peer("terms", texts=warm_up))) / len(warm_up)
        print(f"SetFit finds {found:.1f} terms a sentence.\n")
        print("| texts a second | ours | SetFit | ratio | outside the encoder |")
        print("|---|--:|--:|--:|--:|")
        theirs = peer_seconds(sentences)
        compare("sentences", theirs, sentences)
        compare("sentences, fp32", theirs, sentences, config=FLOAT32)
        compare("sentences, int8", theirs, sentences, model=int8)
        compare("sentences, with triples", theirs, sentences, exclude=())
        compare("six-sentence reviews", peer_seconds(reviews), reviews)
        few = sentences[:200]
        theirs = peer_seconds(few, one_by_one=True)
        compare("`nlp(text)`", theirs, few, one_by_one=True)
        compare("`nlp(text)`, int8", theirs, few, model=int8, one_by_one=True)
        aspects = aspects_a_second(dataset, scratch)
        rates = f"{aspects:.0f} | {pairs:.1f} | {aspects / pairs:.1f}"
        print(f"| training: aspects, or pairs | {rates} | |")
        torch.set_num_threads(2)
        compare("sentences, two threads", peer_seconds(sentences, threads=2), sentences)


if __name__ == "__main__":
    if len(sys.argv) != 3 or torch.get_num_threads() != 1:
        sys.exit(__doc__)
    with tempfile.TemporaryDirectory() as folder:
        main(*sys.argv[1:], Path(folder))
