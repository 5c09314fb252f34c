"""Topics by name: a ready-made pipeline beside zero-shot NLI, in accuracy and speed.

OMP_NUM_THREADS=1 python benchmarks/zero_shot.py accuracy|speed PIPELINE

`accuracy` also takes facebook/bart-large-mnli as the pipeline.
"""

import sys
import time
from statistics import fmean

import torch
from no_labels import TOPIC_SETS, TOPICS, read_sets, score_topics, topic_f1
from results import save
from speed import read
from transformers import pipeline

import spacy_absa
from spacy_absa.models.shims import has_bfloat16

PEER = "facebook/bart-large-mnli"
N_SENTENCES = 100
THRESHOLDS = (0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9)


def load_peer():
    dtype = torch.bfloat16 if has_bfloat16("cpu") else torch.float32
    return pipeline("zero-shot-classification", PEER, dtype=dtype)


def zero_shot(peer, text, names, threshold):
    """The topics above the threshold, each with its polarity."""
    found = peer(
        text,
        names,
        hypothesis_template="This example is about {}.",
        multi_label=True,
        batch_size=len(names),
    )
    items = []
    for name, score in zip(found["labels"], found["scores"]):
        if score >= threshold:
            template = f"The {name} is {{}}."
            side = peer(
                text, ["good", "bad"], hypothesis_template=template, batch_size=2
            )
            polarity = "positive" if side["labels"][0] == "good" else "negative"
            items.append({"entity": name, "polarity": polarity, "score": score})
    return items


def accuracy(name):
    sets = {n: own[:N_SENTENCES] for n, own in read_sets(TOPIC_SETS, "test").items()}
    if name == PEER:
        run, score = name, peer_accuracy(sets)
    else:
        run, score = f"`{name}`", score_topics(spacy_absa.load(name), sets)["mean"]
    save("zero-shot", run, {"Topic and polarity F1": score})


def peer_accuracy(sets):
    """It gets the threshold that is best on these very sentences."""
    peer = load_peer()
    found = {
        n: [zero_shot(peer, r["text"], list(TOPICS[n]), THRESHOLDS[0]) for r in records]
        for n, records in sets.items()
    }

    def mean_f1(threshold):
        def kept(items):
            return {"categories": [x for x in items if x["score"] >= threshold]}

        return fmean(topic_f1(sets[n], list(map(kept, found[n]))) for n in sets)

    return max(map(mean_f1, THRESHOLDS))


def speed(name):
    names = list(TOPICS["laptops"])
    texts = [record["text"] for record in read_sets(["laptops"], "test")["laptops"]]
    peer, nlp = load_peer(), spacy_absa.load(name, topics=names)

    def ours(texts):
        read(nlp.pipe(texts))

    def theirs(texts):
        for text in texts:
            zero_shot(peer, text, names, 0.5)

    rates = []
    for run, own in ((ours, texts), (theirs, texts[::20])):
        run(own[:2])
        start = time.perf_counter()
        run(own)
        rates.append(len(own) / (time.perf_counter() - start))
    figures = {
        "ours": rates[0],
        "peer": f"{rates[1]:.2f}",
        "ratio": rates[0] / rates[1],
    }
    save(
        "speed", f"`{name}`, four heads and 10 topics, against bart-large-mnli", figures
    )


if __name__ == "__main__":
    if len(sys.argv) != 3:
        sys.exit(__doc__)
    {"accuracy": accuracy, "speed": speed}[sys.argv[1]](sys.argv[2])
