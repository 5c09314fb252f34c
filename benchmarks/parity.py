"""Score one trained pipeline at each precision.

python benchmarks/parity.py MODEL CORPUS
"""

import sys

import spacy

from spacy_absa.data.datasets import load_test_records
from spacy_absa.pipeline.quantize import quantize
from spacy_absa.training.evaluation import evaluate


def main(model, corpus):
    records = load_test_records(corpus)

    def score(name, nlp):
        scores = evaluate(nlp, records)[0].items()
        shown = [(k, x) for k, x in scores if k.endswith(("_f", "_acc", "_alarms"))]
        print(name, *(f"{k[5:]} {100 * x:.2f}" for k, x in shown), sep="; ", flush=True)

    full = {"components.absa_transformer.model.mixed_precision": False}
    score("fp32", spacy.load(model, config=full))
    score("bf16", nlp := spacy.load(model))
    quantize(nlp)
    score("int8", nlp)


if __name__ == "__main__":
    if len(sys.argv) != 3:
        sys.exit(__doc__)
    main(*sys.argv[1:])
