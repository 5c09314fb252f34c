from collections import defaultdict
from collections.abc import Callable, Iterator

from spacy.language import Language
from thinc.api import Model

from ..annotations import get_record
from ..models.batch import Batch, Range
from ..nn.linker import LinkLesson, LinkTask, Pair
from ..nn.network import Labels
from ..records import (
    CONFLICT,
    Item,
    Record,
    category_fields,
    category_name,
    is_complete,
)
from .base import AbsaPipe, collect_names, default_config


@Language.factory(
    "absa_opinions",
    assigns=["doc._.absa_opinions"],
    default_config=default_config(
        "spacy-absa.Linker.v1", "spacy-absa.opinions_scorer.v1", threshold=None
    ),
    default_score_weights={"absa_opinions_f": 1.0},
)
def make_opinions(
    nlp: Language,
    name: str,
    model: Model,
    segmenter: Callable,
    scorer: Callable | None,
    threshold: float | None,
) -> "OpinionsPipe":
    return OpinionsPipe(
        nlp.vocab,
        model,
        name,
        segmenter=segmenter,
        scorer=scorer,
        threshold=threshold,
        nlp=nlp,
    )


class OpinionsPipe(AbsaPipe):
    """Links terms to opinion words, with a category and a polarity. On a Doc that
    already has terms, it links those."""

    key = "opinions"
    default_threshold = 0.55

    def _collect_labels(self, records: list[Record]) -> Labels:
        links = [link for record in records for link in record.get("opinions", ())]
        has_words = any(link.get("opinion") for link in links)
        return {**collect_names(links), "opinion_words": has_words}

    def _make_lesson(self, batch: Batch, records: list[Record]) -> LinkLesson:
        lesson = LinkLesson(batch.layout(), [], [], [])
        for i, record in enumerate(records):
            if "opinions" not in record or not batch.doc_segments[i]:
                continue
            links = record["opinions"]
            extents = [_extent(batch, i, link) for link in links]
            scopes, places = batch.scopes(i, extents)
            for link, place in zip(links, places):
                pair = Pair(scopes[place], *_sides(batch, i, link))
                lesson.links.append((pair, *self._label_indices(link)))
            if is_complete(record, "opinions"):
                lesson.all_terms.extend(scopes)
                if all("opinion" in link for link in links):
                    lesson.all_links.extend(scopes)
        return lesson

    def _label_indices(self, link: Item) -> tuple[int | None, int | None]:
        category, polarity = category_name(link), link["polarity"]
        return (
            self.label_index(self.categories, category) if category else None,
            None
            if polarity == CONFLICT
            else self.label_index(self.polarities, polarity),
        )

    def _predict_items(self, batch: Batch) -> Iterator[tuple[int, Item]]:
        terms: dict[Range, Item] = {}
        unsearched: set[Range] = set()
        for i, doc in enumerate(batch.docs):
            known = get_record(doc).get("terms")
            if known is None:
                unsearched.update(batch.doc_segments[i])
            elif batch.doc_segments[i]:
                terms |= {batch.locate(i, t): t for t in known if not t.get("queried")}
        task = LinkTask(batch.layout(), list(terms), unsearched)
        links = self.model.predict((batch, task))

        best, polarities = (x.tolist() for x in links.polarities.max(-1))
        scores, categories = links.scores.tolist(), links.categories.tolist()
        threshold = self.calibration.raw(self.threshold)
        kept = [i for i, s in enumerate(scores) if s * best[i] >= threshold]
        probs = links.polarities.tolist()
        self._agree(kept, links.pairs, terms, polarities, probs)

        names = self.polarities
        fields = [category_fields(name) for name in self.categories or [""]]
        for i in kept:
            scope, term, opinion = links.pairs[i]
            item = {
                "term": term and batch.offsets(term),
                "opinion": opinion and batch.offsets(opinion),
                **fields[categories[i]],
                "polarity": names[polarities[i]],
                **batch.offsets(scope),
                "score": scores[i] * probs[i][polarities[i]],
            }
            yield batch.owners[scope[0]], item

    def _agree(
        self,
        kept: list[int],
        pairs: list[Pair],
        terms: dict[Range, Item],
        polarities: list[int],
        probs: list[list[float]],
    ) -> None:
        """Give each judged term's polarity to at least one of its links. The others
        may differ, as in "tasty but tiny"."""
        by_term = defaultdict(list)
        for i in kept:
            by_term[pairs[i].term].append(i)
        for rows, term in terms.items():
            if (own := by_term[rows]) and term.get("polarity") in self.polarities:
                wanted = self.polarities.index(term["polarity"])
                if all(polarities[i] != wanted for i in own):
                    polarities[max((probs[i][wanted], i) for i in own)[1]] = wanted


def _sides(batch: Batch, doc_index: int, link: Item) -> list[Range | None]:
    spans = link.get("term"), link.get("opinion")
    return [batch.locate(doc_index, span) if span else None for span in spans]


def _extent(batch: Batch, doc_index: int, link: Item) -> Range:
    """The rows that a link needs to have in one scope."""
    sides = [side for side in _sides(batch, doc_index, link) if side]
    if not sides:
        return batch.locate(doc_index, link)
    return min(start for start, _ in sides), max(end for _, end in sides)
