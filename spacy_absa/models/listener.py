"""Hands the shared encoder's token vectors to the heads."""

from collections.abc import Callable
from typing import Any
from weakref import WeakKeyDictionary

from spacy.tokens import Doc
from spacy.util import registry
from spacy_transformers.layers.listener import TransformerListener
from thinc.api import Model

from .encoder import Vectors

# Doc -> revision of the encoder -> (vectors, ids of the listeners yet to read them).
# Kept beside the Docs, the vectors are never serialised with one, and cannot be
# mistaken for another transformer's `trf_data`.
_posted: WeakKeyDictionary[Doc, dict[str, tuple[Any, set[int]]]] = WeakKeyDictionary()


def post(docs: list[Doc], vectors: Vectors, revision: str, readers: set[int]) -> None:
    for doc, own in zip(docs, vectors):
        _posted.setdefault(doc, {})[revision] = own, set(readers)


class Listener(TransformerListener):
    """Reads only from the weights it was trained on, which `revision` identifies."""

    def __init__(self, upstream: str) -> None:
        Model.__init__(
            self, "absa_listener", _forward, dims={"nO": None}, attrs={"revision": None}
        )
        self.upstream_name = upstream
        self._batch_id = self._outputs = self._backprop = None

    def collect(self, doc: Doc) -> Any:
        posts, revision = _posted.get(doc, {}), self.attrs["revision"]
        if revision not in posts:
            raise ValueError(
                f"This component needs the {self.upstream_name!r} encoder that it was "
                "trained with, which is missing, disabled, placed after it or from "
                "another training run. Source both from the same pipeline, encoder "
                f"first: nlp.add_pipe({self.upstream_name!r}, source=trained). To "
                "train on a frozen encoder, list it in training.annotating_components."
            )
        vectors, readers = posts[revision]
        readers.discard(self.id)
        if not readers:
            del posts[revision]
        return vectors


@registry.architectures("spacy-absa.Listener.v1")
def build_listener(upstream: str = "absa_transformer") -> Model:
    return Listener(upstream)


def _forward(model: Listener, docs: list[Doc], is_train: bool) -> tuple[Any, Callable]:
    if is_train and model._batch_id is not None:
        model.verify_inputs(docs)
        return model._outputs, model.backprop_and_clear
    return [model.collect(doc) for doc in docs], lambda d_vectors: []
