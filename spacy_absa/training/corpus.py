"""Examples and batches for training and evaluation."""

import math
import random
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import lru_cache, partial
from itertools import pairwise
from pathlib import Path

from spacy.language import Language
from spacy.tokens import Doc
from spacy.training import Example
from spacy.training.corpus import Corpus, walk_corpus
from spacy.util import minibatch, registry

from ..annotations import get_record
from ..pipeline.categories import CategoriesPipe
from ..pipeline.queries import term_queries
from ..records import Record
from .joining import join_some

POOLED_BATCHES = 8


@registry.readers("spacy-absa.Corpus.v1")
def build_corpus(path: Path | None) -> Callable[[Language], Iterator[Example]]:
    """Reads `.spacy` files, and asks the heads about every gold term and category."""
    if path is None or not Path(path).exists():
        raise ValueError(
            f"There is no corpus at {path}. Make one with `spacy-absa convert`, and "
            "give it with --paths.train and --paths.dev."
        )

    # spaCy goes through a corpus many times before the first step.
    @lru_cache(maxsize=1)
    def references(nlp: Language) -> list[Doc]:
        files = walk_corpus(path, ".spacy")
        return list(Corpus(path).read_docbin(nlp.vocab, files))

    return lambda nlp: _with_queries(nlp, references(nlp))


def make_examples(nlp: Language, records: Iterable[Record]) -> list[Example]:
    """Examples for `nlp.initialize`, `nlp.update` and `nlp.evaluate`."""
    references = []
    for record in records:
        reference = nlp.make_doc(record["text"])
        reference._.absa = {key: x for key, x in record.items() if key != "text"}
        references.append(reference)
    return list(_with_queries(nlp, references))


def _with_queries(nlp: Language, references: list[Doc]) -> Iterator[Example]:
    records = [get_record(reference) for reference in references]
    heads = [pipe for _, pipe in nlp.pipeline if isinstance(pipe, CategoriesPipe)]
    asked = heads[0].gold_queries(records) if heads else [None] * len(records)
    for reference, record, categories in zip(references, records, asked):
        queries: Record = {"terms": term_queries(record)}
        if categories is not None:
            queries["categories"] = categories
        predicted = nlp.make_doc(reference.text)
        predicted._.absa = {"queries": queries}
        yield Example(predicted, reference)


@registry.batchers("spacy-absa.batch_by_length.v1")
def build_batcher(
    size: int, join: float = 0.0, joiners: Sequence[str] = (",",)
) -> Callable[[Iterable[Example]], Iterator[list[Example]]]:
    """Batches made from `size` texts each, of which a share of `join` are joined in
    pairs. A few batches at a time are sorted by length, which saves padding."""
    return partial(_batch_by_length, size, join, joiners)


def _batch_by_length(
    size: int, join: float, joiners: Sequence[str], examples: Iterable[Example]
) -> Iterator[list[Example]]:
    for pool in minibatch(examples, size * POOLED_BATCHES):
        joined = sorted(join_some(pool, join, joiners), key=len)
        n_batches = min(math.ceil(len(pool) / size), len(joined))
        bounds = [i * len(joined) // n_batches for i in range(n_batches + 1)]
        batches = [joined[start:end] for start, end in pairwise(bounds)]
        random.shuffle(batches)
        yield from batches
