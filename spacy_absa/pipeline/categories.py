from collections.abc import Callable, Iterable, Iterator
from itertools import islice
from typing import Any

import torch
from spacy.language import Language
from spacy.tokens import Doc
from thinc.api import Model

from ..annotations import get_record
from ..models.batch import Batch, range_tensor, tensor
from ..nn.categories import CategoryLesson, CategoryTask
from ..nn.network import Labels
from ..records import Item, Record, category_fields, category_key
from .base import AbsaPipe, check_threshold, collect_names, default_config
from .category_gold import read_category_gold
from .evidence import evidence_items

# How many unmentioned categories a text teaches at a time, on average. Each costs a
# pass of the reasoner, and some corpora have a hundred.
N_NEGATIVES = 12


@Language.factory(
    "absa_categories",
    assigns=["doc._.absa_categories"],
    default_config=default_config(
        "spacy-absa.CategoryReasoner.v1",
        "spacy-absa.categories_scorer.v1",
        categories=None,
        threshold=0.5,
    ),
    default_score_weights={"absa_categories_acc": 0.5, "absa_categories_f": 0.5},
)
def make_categories(
    nlp: Language,
    name: str,
    model: Model,
    segmenter: Callable,
    scorer: Callable | None,
    categories: list[str] | None,
    threshold: float,
) -> "CategoriesPipe":
    return CategoriesPipe(
        nlp.vocab,
        model,
        name,
        segmenter=segmenter,
        scorer=scorer,
        categories=categories,
        threshold=threshold,
    )


class CategoriesPipe(AbsaPipe):
    """Gives the polarity of the categories named here or in a Doc's queries, and of
    all known ones if none is named. A category whose probability of being mentioned
    is below `threshold` gets None, so 0 is the paper's forced choice."""

    key = "categories"

    def __init__(
        self,
        *args: Any,
        categories: list[str] | None = None,
        threshold: float = 0.5,
        **kwargs: Any,
    ) -> None:
        super().__init__(*args, **kwargs)
        self.named = categories
        self.threshold = check_threshold(threshold)

    def _collect_labels(self, records: list[Record]) -> Labels:
        return collect_names([i for r in records for i in r.get(category_key(r), ())])

    def _make_lesson(self, batch: Batch, records: list[Record]) -> CategoryLesson:
        gold = read_category_gold(self, batch, records, [*map(category_key, records)])
        lottery = torch.rand_like(gold.labelled, dtype=torch.float)
        drawn = gold.complete[:, None] & (lottery < N_NEGATIVES / len(self.categories))
        taught = gold.labelled | drawn
        scopes, categories = taught.nonzero().T
        polarities = gold.polarities[taught]
        return CategoryLesson(
            CategoryTask(range_tensor(gold.scopes)[scopes], categories),
            gold.mentioned[taught].float(),
            polarities / polarities.sum(-1, keepdim=True).clamp(min=1),
        )

    def _asked(self, doc: Doc) -> list[str]:
        queries = get_record(doc).get("queries", {}).get("categories")
        if queries is None and self.named is None:
            return self.categories
        return list(dict.fromkeys([*(self.named or ()), *(queries or ())]))

    def _predict_items(self, batch: Batch) -> Iterator[tuple[int, Item]]:
        asked = [(i, name) for i, d in enumerate(batch.docs) for name in self._asked(d)]
        indices = {name: self.label_index(self.categories, name) for _, name in asked}
        cases = [(s, indices[name]) for i, name in asked for s in batch.doc_segments[i]]
        task = CategoryTask(
            range_tensor([segment for segment, _ in cases]),
            tensor([category for _, category in cases]),
        )
        verdicts = self.model.predict((batch, task))
        scores, polarities = verdicts.polarities.max(-1)
        names = self.polarities
        readings = (
            {
                "polarity": names[polarity],
                **batch.offsets(segment),
                "score": mention * score,
                "mention": mention,
                "evidence": evidence,
            }
            for (segment, _), mention, polarity, score, evidence in zip(
                cases,
                verdicts.mentioned.tolist(),
                polarities.tolist(),
                scores.tolist(),
                evidence_items(batch, verdicts.evidence),
            )
        )
        for i, name in asked:
            own = islice(readings, len(batch.doc_segments[i]))
            for verdict in self._decide(own):
                yield i, {**category_fields(name), **verdict}

    def _decide(self, readings: Iterable[Item]) -> list[Item]:
        """The segments that mention a category, or one "not mentioned" for the Doc."""
        readings = list(readings)
        mentions = [r for r in readings if r["mention"] >= self.threshold]
        if mentions or not readings:
            return mentions
        closest = max(readings, key=lambda reading: reading["mention"])
        return [
            {
                "polarity": None,
                "forced": closest["polarity"],
                "score": 1 - closest["mention"],
                "mention": closest["mention"],
            }
        ]
