from collections.abc import Iterable, Iterator
from typing import Any

from spacy.tokens import Doc

# Token vectors take 1.5 to 3 KB each, so a count of Docs alone is no bound on memory.
MAX_BATCH_TOKENS = 16_000


class Streaming:
    """Mixin for a trainable pipe: batches by tokens as well as by Docs."""

    def pipe(
        self: Any, stream: Iterable[Doc], *, batch_size: int = 128
    ) -> Iterator[Doc]:
        for docs in _batches(stream, batch_size):
            try:
                self.set_annotations(docs, self.predict(docs))
            except Exception as error:
                self.get_error_handler()(self.name, self, docs, error)
            else:
                yield from docs


def _batches(stream: Iterable[Doc], batch_size: int) -> Iterator[list[Doc]]:
    docs: list[Doc] = []
    n_tokens = 0
    for doc in stream:
        docs.append(doc)
        n_tokens += len(doc)
        if len(docs) >= batch_size or n_tokens >= MAX_BATCH_TOKENS:
            yield docs
            docs, n_tokens = [], 0
    if docs:
        yield docs
