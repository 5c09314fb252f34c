from collections.abc import Callable, Iterator
from typing import Any

import torch
from spacy.language import Language
from spacy.tokens import Doc
from thinc.api import Model

from ..annotations import get_record
from ..models.batch import Batch, range_tensor, tensor
from ..nn.network import Labels
from ..nn.tagger import UNKNOWN
from ..nn.term import TermLesson, TermTask
from ..records import CONFLICT, Item, Offsets, Record, is_complete, offsets
from .base import AbsaPipe, collect_names, default_config
from .evidence import evidence_items
from .queries import check_term_query, term_queries


@Language.factory(
    "absa_term",
    assigns=["doc._.absa_terms"],
    default_config=default_config(
        "spacy-absa.Reasoner.v1",
        "spacy-absa.term_scorer.v1",
        candidates_key=None,
        threshold=None,
    ),
    default_score_weights={
        "absa_term_f": 0.5,
        "absa_term_acc": 0.5,
        "absa_term_e2e_f": 0.0,
    },
)
def make_term(
    nlp: Language,
    name: str,
    model: Model,
    segmenter: Callable,
    scorer: Callable | None,
    candidates_key: str | None,
    threshold: float | None,
) -> "TermPipe":
    return TermPipe(
        nlp.vocab,
        model,
        name,
        segmenter=segmenter,
        scorer=scorer,
        nlp=nlp,
        candidates_key=candidates_key,
        threshold=threshold,
    )


class TermPipe(AbsaPipe):
    """Finds aspect terms and judges them. With `candidates_key`, it judges that span
    group, or the entities for "ents", and finds none itself."""

    key = "terms"

    def __init__(
        self, *args: Any, candidates_key: str | None = None, **kwargs: Any
    ) -> None:
        super().__init__(*args, **kwargs)
        self.candidates_key = candidates_key

    def _collect_labels(self, records: list[Record]) -> Labels:
        terms = [term for record in records for term in record.get("terms", ())]
        return {"polarities": collect_names(terms)["polarities"]}

    def gold_queries(self, records: list[Record]) -> list[Any]:
        return [term_queries(record) for record in records]

    def _make_lesson(self, batch: Batch, records: list[Record]) -> TermLesson:
        spans, polarities, findable, complete = [], [], [], []
        for i, record in enumerate(records):
            for term in record.get("terms", ()) if batch.doc_segments[i] else ():
                spans.append(batch.locate(i, term))
                findable.append(not term.get("polarity_only"))
                polarities.append(
                    UNKNOWN
                    if term["polarity"] == CONFLICT
                    else self.label_index(self.polarities, term["polarity"])
                )
            if is_complete(record, "terms"):
                complete.append(batch.extents[i])
        self.cfg["can_find"] = self.cfg.get("can_find") or not self.candidates_key
        return TermLesson(
            range_tensor(batch.segments),
            range_tensor(spans),
            tensor(polarities),
            tensor(findable, torch.bool),
            None if self.candidates_key else range_tensor(complete),
        )

    def _predict_items(self, batch: Batch) -> Iterator[tuple[int, Item]]:
        if not self.candidates_key and self.cfg.get("can_find") is False:
            raise ValueError(
                f"{self.name!r} was trained with `candidates_key`, so it has not "
                "learnt to find terms. Keep that setting, or train without it."
            )
        given = [
            (i, span)
            for i, doc in enumerate(batch.docs)
            for span in self._given(doc)
            if batch.doc_segments[i]
        ]
        task = TermTask(
            batch.layout(),
            range_tensor([batch.locate(i, span) for i, span in given]),
            find=not self.candidates_key,
        )
        terms = self.model.predict((batch, task))
        found = [
            (batch.owners[rows[0]], batch.offsets(rows))
            for rows in terms.spans[len(given) :].tolist()
        ]
        names = self.polarities
        # A span that was both asked for and found appears once, as found.
        items: dict[tuple[int, Offsets], Item] = {}
        thresholds = [0.0] * len(given)
        thresholds += [self.calibration.raw(self.threshold)] * len(found)
        for (i, span), threshold, polarity, score, evidence in zip(
            given + found,
            thresholds,
            terms.polarities.tolist(),
            terms.scores.tolist(),
            evidence_items(batch, terms.evidence, terms.spans.tolist()),
        ):
            if score >= threshold:
                verdict = {"polarity": names[polarity], "score": score}
                items[i, offsets(span)] = {**span, **verdict, "evidence": evidence}
        return ((i, items[i, span]) for i, span in sorted(items))

    def _given(self, doc: Doc) -> list[Item]:
        queries = get_record(doc).get("queries", {}).get("terms")
        given = [check_term_query(query) | {"queried": True} for query in queries or ()]
        key = self.candidates_key
        if key is None or (queries is not None and key not in (*doc.spans, "ents")):
            return given
        if key != "ents" and key not in doc.spans:
            raise ValueError(
                f"{self.name!r} judges doc.spans[{key!r}], which is not set. Put the "
                "component that sets it earlier in the pipeline, or set it yourself."
            )
        spans = doc.ents if key == "ents" else doc.spans[key]
        return given + [
            {"start": span.start_char, "end": span.end_char}
            for span in spans
            if len(span)
        ]
