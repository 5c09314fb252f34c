"""The scores, as fractions. A score that the gold cannot support is None."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable
from typing import Any

from spacy.scorer import PRFScore
from spacy.training import Example
from spacy.util import registry

from ..annotations import get_record
from ..records import Record
from . import comparison
from .comparison import Comparison

Scores = dict[str, Any]
RecordPairs = list[tuple[Record, Record]]


def record_pairs(examples: Iterable[Example]) -> RecordPairs:
    return [(get_record(eg.reference), get_record(eg.predicted)) for eg in examples]


def _per_type(scores: dict[str, PRFScore]) -> Scores:
    return {
        label: {**score.to_dict(), "n": score.tp + score.fn}
        for label, score in sorted(scores.items())
    }


def micro_f(
    name: str, compare: Comparison, pairs: RecordPairs, labels: slice | None = None
) -> Scores:
    """Precision, recall and F1; `labels` is the part of an item to group them by."""
    compared = [sets for pair in pairs if (sets := compare(*pair)) is not None]
    if not any(gold for gold, _ in compared):
        return dict.fromkeys([f"{name}_p", f"{name}_r", f"{name}_f"])
    total = PRFScore()
    by_label: dict[str, PRFScore] = defaultdict(PRFScore)
    for gold, predicted in compared:
        total.score_set(predicted, gold)
        if labels is None:
            continue
        for item in gold | predicted:
            label = " ".join(filter(None, item[labels]))
            by_label[label].score_set({item} & predicted, {item} & gold)
    scores: Scores = {f"{name}_{key}": x for key, x in total.to_dict().items()}
    return scores | ({f"{name}_per_type": _per_type(by_label)} if labels else {})


def accuracy(name: str, outcomes: Iterable[tuple[str, str]]) -> Scores:
    """Accuracy, macro-F1 and the confusion matrix of (gold, predicted) labels."""
    confusion: dict[str, Counter] = defaultdict(Counter)
    for gold, predicted in outcomes:
        confusion[gold][predicted] += 1
    if not confusion:
        return dict.fromkeys([f"{name}_acc", f"{name}_macro_f"])
    guesses = sum(confusion.values(), Counter())
    by_label = {
        label: PRFScore(
            tp=row[label], fp=guesses[label] - row[label], fn=row.total() - row[label]
        )
        for label, row in confusion.items()
    }
    return {
        f"{name}_acc": sum(score.tp for score in by_label.values()) / guesses.total(),
        f"{name}_macro_f": sum(s.fscore for s in by_label.values()) / len(by_label),
        f"{name}_polarity_per_type": _per_type(by_label),
        f"{name}_confusion": {
            gold: dict(row) for gold, row in sorted(confusion.items())
        },
    }


def score_terms(examples: Iterable[Example], **kwargs: Any) -> Scores:
    pairs = record_pairs(examples)
    outcomes = (o for pair in pairs for o in comparison.term_polarities(*pair))
    return {
        **micro_f("absa_term", comparison.term_spans, pairs),
        **accuracy("absa_term", outcomes),
        **micro_f("absa_term_e2e", comparison.judged_terms, pairs),
    }


def score_triples(examples: Iterable[Example], **kwargs: Any) -> Scores:
    pairs = record_pairs(examples)
    silent = [bool(p.get("triples")) for gold, p in pairs if gold.get("triples") == []]
    return {
        **micro_f("absa_triples_category", comparison.triple_categories, pairs),
        **micro_f("absa_triples", comparison.triples, pairs, slice(-2, None)),
        "absa_triples_false_alarms": sum(silent) / len(silent) if silent else None,
    }


def score_categories(examples: Iterable[Example], **kwargs: Any) -> Scores:
    pairs = record_pairs(examples)
    outcomes = (o for pair in pairs for o in comparison.category_polarities(*pair))
    return {
        **accuracy("absa_categories", outcomes),
        **micro_f("absa_categories", comparison.categories, pairs),
    }


def score_opinions(examples: Iterable[Example], **kwargs: Any) -> Scores:
    pairs = record_pairs(examples)
    return micro_f("absa_opinions", comparison.opinions, pairs, slice(-2, None))


@registry.scorers("spacy-absa.term_scorer.v1")
def make_term_scorer() -> Callable:
    return score_terms


@registry.scorers("spacy-absa.triples_scorer.v1")
def make_triples_scorer() -> Callable:
    return score_triples


@registry.scorers("spacy-absa.categories_scorer.v1")
def make_categories_scorer() -> Callable:
    return score_categories


@registry.scorers("spacy-absa.opinions_scorer.v1")
def make_opinions_scorer() -> Callable:
    return score_opinions
