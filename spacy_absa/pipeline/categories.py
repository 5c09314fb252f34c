from collections.abc import Callable, Iterable, Iterator
from itertools import accumulate, pairwise, starmap
from typing import Any

import numpy
import torch
from spacy.language import Language
from spacy.tokens import Doc
from thinc.api import Model
from torch import Tensor

from ..annotations import get_record
from ..models.batch import Batch, range_tensor, tensor
from ..models.listener import encoder_of
from ..models.names import NameVectors
from ..nn.categories import CategoryLesson, CategoryTask
from ..nn.network import Labels
from ..nn.topics import TopicNetwork
from ..records import Item, Record, category_fields, category_key, is_complete
from ..topics import Topics, check_topics
from .base import AbsaPipe, collect_names, default_config
from .category_gold import read_category_gold
from .evidence import evidence_items
from .queries import category_queries

# How many unmentioned categories a text teaches at a time, on average. Without names,
# each costs a pass of the reasoner, and some corpora have a hundred.
N_NEGATIVES = 12


@Language.factory(
    "absa_categories",
    assigns=["doc._.absa_categories"],
    default_config=default_config(
        "spacy-absa.CategoryReasoner.v1",
        "spacy-absa.categories_scorer.v1",
        categories=None,
        threshold=None,
    ),
    default_score_weights={"absa_categories_acc": 0.5, "absa_categories_f": 0.5},
)
def make_categories(
    nlp: Language,
    name: str,
    model: Model,
    segmenter: Callable,
    scorer: Callable | None,
    categories: list[str] | dict[str, str | None] | None,
    threshold: float | None,
) -> "CategoriesPipe":
    return CategoriesPipe(
        nlp.vocab,
        model,
        name,
        segmenter=segmenter,
        scorer=scorer,
        nlp=nlp,
        categories=categories,
        threshold=threshold,
    )


class CategoriesPipe(AbsaPipe):
    """Gives the polarity of the categories named here or in a Doc's queries, and of
    all known ones if none is named. A category whose probability of being mentioned
    is below `threshold` gets None, so 0 is the paper's forced choice."""

    key = "categories"
    default_threshold = 0.5

    def __init__(
        self, *args: Any, categories: Topics | None = None, **kwargs: Any
    ) -> None:
        super().__init__(*args, **kwargs)
        self._configured = None if categories is None else check_topics(categories)
        self._vectors = NameVectors()

    @property
    def reads_names(self) -> bool:
        """Whether it can judge names that training never saw."""
        return self._shim.network_type is TopicNetwork

    @property
    def topics(self) -> dict[str, str | None] | None:
        """The names that every Doc is asked about, with their descriptions."""
        return self.cfg.get("topics") if self._configured is None else self._configured

    def set_topics(self, topics: Topics) -> None:
        """Ask about these from now on. They are saved with the component."""
        checked = check_topics(topics)
        if self.label_data and not self.reads_names:
            for name in checked:
                self.label_index(self.categories, name)  # which refuses an unknown one
        self._configured = None
        self.cfg["topics"] = checked

    def _collect_labels(self, records: list[Record]) -> Labels:
        def collect(records: Iterable[Record]) -> Labels:
            return collect_names(
                [i for r in records for i in r.get(category_key(r), ())]
            )

        labels = collect(records)
        # A text with its own list of topics says nothing of what to ask by default.
        shared = collect(r for r in records if is_complete(r, category_key(r)))
        if self.reads_names and shared["categories"]:
            labels["categories"] = shared["categories"]
        return labels

    def _category_gold(self, record: Record) -> list[Item]:
        return record.get(category_key(record), [])

    def gold_queries(self, records: list[Record]) -> list[Any]:
        return category_queries(records, self.categories, self.reads_names)

    def _make_lesson(self, batch: Batch, records: list[Record]) -> CategoryLesson:
        keys = [category_key(record) for record in records]
        names = self.categories
        if self.reads_names:
            items = [item for r, key in zip(records, keys) for item in r.get(key, ())]
            names = list(dict.fromkeys(names + collect_names(items)["categories"]))
        gold = read_category_gold(self, batch, records, keys, names)
        absent = gold.complete[:, None].repeat(1, len(names))
        absent[:, len(self.categories) :] = False
        if self.reads_names:
            categories = self._vectors.for_training(self._encoder, names)
        else:
            lottery = torch.rand_like(absent, dtype=torch.float)
            absent &= lottery < N_NEGATIVES / len(names)
            categories = self._represent(names, {})
        task = CategoryTask(
            range_tensor(gold.scopes), categories, gold.labelled | absent
        )
        return CategoryLesson(task, gold.mentioned, gold.polarities)

    @property
    def _encoder(self) -> Model:
        return encoder_of(self.model.get_ref("tok2vec"))

    def _represent(self, names: list[str], topics: dict[str, str | None]) -> Tensor:
        if not self.reads_names:
            return tensor([self.label_index(self.categories, name) for name in names])
        texts = [
            f"{name}: {topics[name]}" if topics.get(name) else name for name in names
        ]
        return self._vectors.for_prediction(self._encoder, texts)

    def _asked(self, doc: Doc) -> list[str]:
        topics = self.topics
        queries = get_record(doc).get("queries", {}).get("categories")
        if queries is None:
            return self.categories if topics is None else list(topics)
        return list(dict.fromkeys([*(topics or ()), *check_topics(queries)]))

    def _predict_items(self, batch: Batch) -> Iterator[tuple[int, Item]]:
        asked = [self._asked(doc) for doc in batch.docs]
        names = list(dict.fromkeys(name for own in asked for name in own))
        if not names:
            return
        columns = {name: column for column, name in enumerate(names)}
        mask = numpy.zeros((len(asked), len(names)), bool)
        for i, own in enumerate(asked):
            mask[i, [columns[name] for name in own]] = True
        counts = [len(segments) for segments in batch.doc_segments]
        task = CategoryTask(
            range_tensor(batch.segments),
            self._represent(names, self.topics or {}),
            tensor(mask.repeat(counts, 0), torch.bool),
            self.threshold,
        )
        verdicts = self.model.predict((batch, task))
        mentions = verdicts.mentioned.tolist()
        sureness, choices = (x.tolist() for x in verdicts.polarities.max(-1))
        chosen = map(tuple, verdicts.chosen.nonzero().tolist())
        evidence = dict(zip(chosen, evidence_items(batch, verdicts.evidence)))
        polarities = self.polarities
        # Ready-made weights take many a passing word for a topic with no verdict.
        least = self.cfg.get("neutral_threshold", 0) if self.threshold else 0
        evidence = {
            (s, column): own
            for (s, column), own in evidence.items()
            if polarities[choices[s][column]] != "neutral"
            or mentions[s][column] >= least
        }
        # A user's topic is one name, whatever signs it has in it.
        fields = [{"entity": name, "attribute": None} for name in names]
        for name in columns.keys() & self.categories:
            fields[columns[name]] = category_fields(name)

        def mentioned(segment: int, column: int) -> Item:
            return {
                **fields[column],
                "polarity": polarities[choices[segment][column]],
                **batch.offsets(batch.segments[segment]),
                "score": mentions[segment][column] * sureness[segment][column],
                "mention": mentions[segment][column],
                "evidence": evidence[segment, column],
            }

        def not_mentioned(segments: range, column: int) -> Item:
            mention, closest = max([(mentions[s][column], s) for s in segments])
            return {
                **fields[column],
                "polarity": None,
                "forced": polarities[choices[closest][column]],
                "score": 1 - mention,
                "mention": mention,
            }

        bounds = pairwise(accumulate(counts, initial=0))
        for i, segments in enumerate(starmap(range, bounds)):
            for column in map(columns.__getitem__, asked[i]) if segments else ():
                found = [
                    mentioned(s, column) for s in segments if (s, column) in evidence
                ]
                for item in found or [not_mentioned(segments, column)]:
                    yield i, item
