"""Scores a pipeline on records, and shows where it went wrong."""

from collections.abc import Iterator
from typing import Any

from spacy.language import Language
from spacy.scorer import Scorer
from spacy.training import Example
from wasabi import table

from ..annotations import get_record
from ..heads import HEADS
from ..records import LABEL_KEYS, Record
from . import comparison
from .checkpoints import MIN_DEV_TEXTS
from .corpus import make_examples
from .scorers import Scores


def evaluate(nlp: Language, records: list[Record]) -> tuple[Scores, list[Example]]:
    """The `absa_` scores that the records support, and the predicted examples."""
    scores, examples = _predict_and_score(nlp, records)
    if not scores:
        labelled = [key for key in LABEL_KEYS if any(r.get(key) for r in records)]
        raise ValueError(
            f"Nothing to score: the data labels {', '.join(labelled) or 'nothing'}, "
            f"and the pipeline has {', '.join(nlp.pipe_names) or 'no components'}."
        )
    return scores, examples


def _predict_and_score(
    nlp: Language, records: list[Record]
) -> tuple[Scores, list[Example]]:
    examples = make_examples(nlp, records)
    for example, doc in zip(examples, nlp.pipe(eg.predicted for eg in examples)):
        example.predicted = doc
    scores = {
        name: score
        for name, score in Scorer(nlp).score(examples).items()
        if name.startswith("absa_") and score is not None
    }
    return scores, examples


def find_mistakes(examples: list[Example]) -> Iterator[Record]:
    """The gold record of each text with a mistake, so that it can be corrected and
    trained on. Its `meta` has what was missed and what was wrongly given."""
    for example in examples:
        text = example.reference.text
        gold, predicted = get_record(example.reference), get_record(example.predicted)
        missed, wrong = [], []
        for key, compare in comparison.COMPARISONS.items():
            if key in predicted and (sets := compare(gold, predicted)):
                missed += sorted(_spell(key, x, text) for x in sets[0] - sets[1])
                wrong += sorted(_spell(key, x, text) for x in sets[1] - sets[0])
        if "terms" in predicted and "terms" in gold.get("partial", ()):
            for expected, given in comparison.term_polarities(gold, predicted):
                if expected != given:
                    wrong.append(f"terms: {given} for a {expected} term")
        if missed or wrong:
            yield {"text": text, **gold, "meta": {"missed": missed, "wrong": wrong}}


def _spell(key: str, item: tuple, text: str) -> str:
    parts = (f'"{text[slice(*x)]}"' if isinstance(x, tuple) else x for x in item if x)
    return f"{key}: {' '.join(parts)}"


def score_start(nlp: Language, records: list[Record]) -> Scores:
    """A pipeline that is to be adapted may have no head for the new labels yet."""
    return _predict_and_score(nlp, records)[0]


def format_progress(before: Scores, after: Scores, n_texts: int) -> str:
    """A trained pipeline's F1s beside those of the one that it started from."""
    names = [head.score for head in HEADS.values() if head.score in after]
    rows = [
        (name, f"{before[name]:.3f}" if name in before else "-", f"{after[name]:.3f}")
        for name in names
    ]
    text = _table((f"on {n_texts:,} held-out texts", "start", "trained"), rows)
    if n_texts < MIN_DEV_TEXTS:
        text += "So few texts give only a rough score, so the last checkpoint was kept."
    return text


def format_scores(scores: Scores) -> str:
    """The headline scores, those of each label, and the confusion matrices."""
    headline = [(n, f"{x:.4f}") for n, x in scores.items() if isinstance(x, float)]
    tables = [_table(("score", "value"), headline)]
    for name, parts in scores.items():
        if name.endswith("_per_type"):
            rows = [
                (label, *(f"{own[key]:.3f}" for key in "prf"), own["n"])
                for label, own in parts.items()
            ]
            tables.append(_table((name, "precision", "recall", "F1", "gold"), rows))
        elif name.endswith("_confusion"):
            given = sorted(
                {*parts, *(label for row in parts.values() for label in row)}
            )
            rows = [(g, *(row.get(x, 0) for x in given)) for g, row in parts.items()]
            tables.append(_table((f"{name} (gold \\ predicted)", *given), rows))
    return "".join(tables)


def _table(header: tuple[str, ...], rows: list[Any]) -> str:
    aligns = ["l"] + ["r"] * (len(header) - 1)
    return table(rows, header=header, divider=True, aligns=aligns, max_col=60)  # type: ignore[arg-type]
