"""Time and memory on one long text, or on a long stream of distinct texts.

OMP_NUM_THREADS=1 python benchmarks/scaling.py MODEL long|stream
"""

import random
import resource
import string
import sys
import time
from itertools import cycle, islice

import psutil
import spacy
from spacy.util import minibatch

from spacy_absa.data.datasets import load_dataset

SENTENCES = [record["text"] for record in load_dataset("starter").splits["train"]]


def peak_megabytes():
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024


def long_text(nlp):
    words = " ".join(SENTENCES).split()
    bare = [word for word in words if word.isalpha()]
    nlp(" ".join(words[:10_000]))
    for name, source in (("sentences", words), ("no sentence ends", bare)):
        seconds = []
        for n_words in (10_000, 100_000):
            text = " ".join(islice(cycle(source), n_words))
            start = time.perf_counter()
            doc = nlp(text)
            _ = doc._.absa_terms, doc._.absa_triples, doc._.absa_opinions
            seconds.append(time.perf_counter() - start)
        short, long = seconds
        print(
            f"{name}: {short:.2f} s, {long:.2f} s, {long / short:.1f} times;", end=" "
        )
        print(f"peak {peak_megabytes():.0f} MB")


def stream(nlp):
    """Each text has a word that no other has, which a vocabulary would keep."""
    rng = random.Random(0)
    texts = (
        f"{''.join(rng.choices(string.ascii_lowercase, k=7))}, {sentence}"
        for sentence in islice(cycle(SENTENCES), 200_000)
    )
    for i, batch in enumerate(minibatch(texts, 1000), 1):
        with nlp.memory_zone():
            for doc in nlp.pipe(batch):
                _ = doc._.absa
        if i in (10, 50, 100, 200):
            megabytes = psutil.Process().memory_info().rss / 2**20
            print(f"{i},000 texts: {megabytes:.0f} MB; peak {peak_megabytes():.0f} MB")


if __name__ == "__main__":
    if len(sys.argv) != 3:
        sys.exit(__doc__)
    {"long": long_text, "stream": stream}[sys.argv[2]](spacy.load(sys.argv[1]))
