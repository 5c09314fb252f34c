"""Fits each head's threshold, and the calibration of its scores, on dev data."""

from collections.abc import Callable

import numpy
from spacy.language import Language
from spacy.training import Example
from spacy.util import registry, resolve_dot_names

from ..annotations import get_record
from ..nn.calibration import Calibration
from ..pipeline.base import AbsaPipe
from ..records import Item
from .comparison import COMPARISONS

# Candidates are gathered down to here.
LOWEST_THRESHOLD = 0.1
# With fewer gold labels, the best threshold is mostly luck.
MIN_LABELS = 100

Outcomes = list[tuple[Item, bool]]  # each candidate, and whether it is right


@registry.callbacks("spacy-absa.calibrate.v1")
def make_calibrate() -> Callable[[Language], Language]:
    """For `[training.before_to_disk]`: calibrate on the run's dev corpus."""
    return _calibrate_on_dev


def _calibrate_on_dev(nlp: Language) -> Language:
    config = nlp.config.interpolate()
    (corpus,) = resolve_dot_names(config, [config["training"]["dev_corpus"]])
    calibrate(nlp, list(corpus(nlp)))
    return nlp


def calibrate(nlp: Language, examples: list[Example]) -> None:
    """A head that the examples do not label keeps what it had."""
    heads = [pipe for _, pipe in nlp.pipeline if isinstance(pipe, AbsaPipe)]
    settings = [(head.cfg, head.fixed_threshold) for head in heads]
    try:
        for head in heads:
            head.cfg = {**head.cfg, "calibration": (), "neutral_threshold": 0}
            head.threshold = LOWEST_THRESHOLD
        docs = list(nlp.pipe(example.predicted.copy() for example in examples))
    finally:
        for head, (cfg, threshold) in zip(heads, settings):
            head.cfg, head.threshold = cfg, threshold
    for head in heads:
        outcomes: Outcomes = []
        n_gold = 0
        compare = COMPARISONS[head.key]
        for example, doc in zip(examples, docs):
            gold = get_record(example.reference)
            if (sets := compare(gold, {})) is None:
                continue
            n_gold += len(sets[0])
            for item in get_record(doc)[head.key]:
                expected, given = compare(gold, {head.key: [item]}) or sets
                outcomes += [(item, given <= expected)] if given else []
        # A handful of labels must not undo what was fitted on many.
        if outcomes and (n_gold >= MIN_LABELS or "threshold" not in head.cfg):
            _fit(head, outcomes, n_gold)


def _fit(head: AbsaPipe, outcomes: Outcomes, n_gold: int) -> None:
    scores = [item["score"] for item, _ in outcomes]
    is_right = [right for _, right in outcomes]
    calibration = Calibration.fit(scores, is_right)
    head.cfg["calibration"] = list(calibration)
    if n_gold >= MIN_LABELS:
        values = [x.get("mention", calibration(x["score"])) for x, _ in outcomes]
        head.cfg["threshold"] = best_threshold(values, is_right, n_gold)
        head.cfg.pop("neutral_threshold", None)


def best_threshold(values: list[float], is_right: list[bool], n_gold: int) -> float:
    """The middle of those within half a point of the best F1, whose peak is flat."""
    thresholds = numpy.arange(LOWEST_THRESHOLD, 0.9, 0.01)
    kept = numpy.array(values) >= thresholds[:, None]
    f1 = 2 * (kept & is_right).sum(1) / (kept.sum(1) + n_gold)
    return round(float(numpy.median(thresholds[f1 >= f1.max() - 0.005])), 2)
