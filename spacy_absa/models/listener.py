"""Hands the shared encoder's token vectors to the heads."""

import threading
from collections import deque
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any
from weakref import WeakKeyDictionary, ref

from spacy.tokens import Doc
from spacy.util import registry
from spacy_transformers.layers.listener import TransformerListener
from thinc.api import Model

from .encoder import Vectors

# Heads follow their encoder batch by batch. Older vectors wait for a head that is
# disabled or far behind, and are cheaper to compute again than to keep.
MAX_WAITING_TOKENS = 32_000


@dataclass
class _Post:
    vectors: Any  # None once they have been dropped
    readers: set[int]  # the ids of the listeners yet to read them


class _Board:
    """Kept beside the Docs, vectors are never serialised with one, and cannot be
    mistaken for another transformer's `trf_data`."""

    def __init__(self) -> None:
        self.posts: WeakKeyDictionary[Doc, dict[str, _Post]] = WeakKeyDictionary()
        self._waiting: deque[tuple[ref[_Post], int]] = deque()
        self._n_tokens = 0
        self._lock = threading.Lock()

    def post(
        self, docs: list[Doc], vectors: Vectors, revision: str, readers: set[int]
    ) -> None:
        with self._lock:
            while self._n_tokens > MAX_WAITING_TOKENS:
                oldest, size = self._waiting.popleft()
                self._n_tokens -= size
                if post := oldest():
                    post.vectors = None
            for doc, own in zip(docs, vectors):
                post = _Post(own, set(readers))
                self.posts.setdefault(doc, {})[revision] = post
                self._waiting.append((ref(post), len(doc) + 1))
                self._n_tokens += len(doc) + 1

    def find(self, doc: Doc, revision: str) -> _Post | None:
        return self.posts.get(doc, {}).get(revision)


board = _Board()


class Listener(TransformerListener):
    """Reads only from the weights it was trained on, which `revision` identifies."""

    def __init__(self, upstream: str, grad_factor: float = 1.0) -> None:
        Model.__init__(
            self, "absa_listener", _forward, dims={"nO": None}, attrs={"revision": None}
        )
        self.upstream_name = upstream
        self.grad_factor = grad_factor
        self.encoder: Any = None
        self._batch_id = self._outputs = self._backprop = None

    def collect(self, docs: list[Doc]) -> Vectors:
        revision = self.attrs["revision"]
        posts = [post for doc in docs if (post := board.find(doc, revision))]
        if len(posts) < len(docs):
            raise self.missing_encoder()
        vectors = [post.vectors for post in posts]
        if any(own is None or len(own) != len(d) for own, d in zip(vectors, docs)):
            vectors = self.encoder.predict(docs)
            for post, own in zip(posts, vectors):
                post.vectors = own
            board.post(docs, vectors, revision, posts[0].readers - {self.id})
        for post in posts:
            post.readers.discard(self.id)
            if not post.readers:
                post.vectors = None
        return vectors

    def expect(self, docs: list[Doc]) -> None:
        """Encode these Docs when they are read, though no pipeline has run on them."""
        board.post(docs, [None] * len(docs), self.attrs["revision"], {self.id})

    def missing_encoder(self) -> ValueError:
        return ValueError(
            f"This component needs the {self.upstream_name!r} encoder that it was "
            "trained with, which is missing, disabled, placed after it or from "
            "another training run. Source both from the same pipeline, encoder "
            f"first: nlp.add_pipe({self.upstream_name!r}, source=trained). To "
            "train on a frozen encoder, list it in training.annotating_components."
        )


@registry.architectures("spacy-absa.Listener.v1")
def build_listener(
    upstream: str = "absa_transformer", grad_factor: float = 1.0
) -> Model:
    """`grad_factor` is this head's say in how the encoder changes."""
    return Listener(upstream, grad_factor)


def encoder_of(tok2vec: Model) -> Model:
    """The layer that computes a head's vectors: its own, or the one it listens to."""
    if not isinstance(tok2vec, Listener):
        return tok2vec
    if tok2vec.encoder is None:
        raise tok2vec.missing_encoder()
    return tok2vec.encoder


def _forward(model: Listener, docs: list[Doc], is_train: bool) -> tuple[Any, Callable]:
    if is_train and model._batch_id is not None:
        model.verify_inputs(docs)

        def backprop(d_vectors: Vectors) -> Any:
            return model.backprop_and_clear([model.grad_factor * d for d in d_vectors])

        return model._outputs, backprop
    return model.collect(docs), lambda d_vectors: []
