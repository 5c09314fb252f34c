from collections.abc import Callable, Iterator
from typing import Any

from spacy.language import Language
from thinc.api import Model

from ..models.batch import Batch, range_tensor
from ..nn.dqn import Decoder, TripleLesson, TripleTask
from ..nn.mdp import COST
from ..nn.network import Labels
from ..records import Item, Record, category_fields, is_mixed
from .base import AbsaPipe, collect_names, default_config
from .category_gold import read_category_gold
from .evidence import evidence_items


@Language.factory(
    "absa_triples",
    assigns=["doc._.absa_triples"],
    default_config=default_config(
        "spacy-absa.DQN.v1",
        "spacy-absa.triples_scorer.v1",
        threshold=None,
        decoder="policy",
    ),
    default_score_weights={"absa_triples_category_f": 0.0, "absa_triples_f": 1.0},
)
def make_triples(
    nlp: Language,
    name: str,
    model: Model,
    segmenter: Callable,
    scorer: Callable | None,
    threshold: float | None,
    decoder: Decoder,
) -> "TriplesPipe":
    return TriplesPipe(
        nlp.vocab,
        model,
        name,
        segmenter=segmenter,
        scorer=scorer,
        nlp=nlp,
        threshold=threshold,
        decoder=decoder,
    )


class TriplesPipe(AbsaPipe):
    """Names the (entity, attribute, polarity) triples of each segment. A higher
    `threshold` gives fewer and surer ones."""

    key = "triples"
    default_threshold = COST

    def __init__(self, *args: Any, decoder: Decoder = "policy", **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.decoder = decoder

    def _collect_labels(self, records: list[Record]) -> Labels:
        lists = [record.get("triples", ()) for record in records]
        labels = collect_names([triple for own in lists for triple in own])
        return {**labels, "mixed": any(map(is_mixed, lists))}

    def _category_gold(self, record: Record) -> list[Item]:
        return record.get("triples", [])

    def _make_lesson(self, batch: Batch, records: list[Record]) -> TripleLesson:
        keys = ["triples"] * len(records)
        gold = read_category_gold(self, batch, records, keys, self.categories)
        return TripleLesson(
            range_tensor(gold.scopes),
            [hash(tuple(batch.words[start:end])) for start, end in gold.scopes],
            gold.mentioned,
            gold.polarities,
            gold.complete,
        )

    def _predict_items(self, batch: Batch) -> Iterator[tuple[int, Item]]:
        threshold = self.calibration.raw(self.threshold)
        task = TripleTask(range_tensor(batch.segments), threshold, self.decoder)
        *columns, evidence = self.model.predict((batch, task))
        categories = [category_fields(name) for name in self.categories]
        polarities = self.polarities
        for scope, category, polarity, score, own_evidence in zip(
            *(column.tolist() for column in columns), evidence_items(batch, evidence)
        ):
            rows = batch.segments[scope]
            item = {
                **categories[category],
                "polarity": polarities[polarity],
                **batch.offsets(rows),
                "score": score,
                "evidence": own_evidence,
            }
            yield batch.owners[rows[0]], item
