import zlib
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import partial
from typing import Any

from spacy.language import Language
from spacy.tokens import Doc
from spacy.training import Example, validate_examples
from spacy_transformers import Transformer, TransformerData
from spacy_transformers.layers.listener import TransformerListener
from thinc.api import Model, Optimizer, get_array_module, to_numpy

from ..models.devices import on_device_of
from ..models.encoder import Vectors
from ..models.listener import Listener, board
from .forking import prepare_for_forks
from .storage import VerifiedStorage
from .streaming import Streaming


@Language.factory(
    "absa_transformer",
    default_config={
        "model": {
            "@architectures": "spacy-absa.Transformer.v1",
            "name": "sentence-transformers/all-MiniLM-L6-v2",
            "segmenter": {"@misc": "spacy-absa.Segmenter.v1", "unit": "sentence"},
        }
    },
)
def make_transformer(nlp: Language, name: str, model: Model) -> "AbsaTransformer":
    prepare_for_forks()
    return AbsaTransformer(nlp.vocab, model, name=name)


@dataclass
class _OpenUpdate:
    """A forward pass that is waiting for the listeners' gradients."""

    backprop: Callable[[Vectors], Any]
    waiting: int
    gradients: Vectors | None = None
    optimizer: Optimizer | None = None


class AbsaTransformer(VerifiedStorage, Streaming, Transformer):  # type: ignore[misc]
    """Encodes each text once, for every component that listens to it.

    Unlike its base class, it learns from whichever listeners report a gradient,
    and it sets `trf_data` only if a stock `TransformerListener` needs it.
    """

    model: Any

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.cfg = {}
        self._open: _OpenUpdate | None = None
        # Sourcing shares this object between pipelines and resets `listener_map`.
        self._readers: set[int] = set()

    def add_listener(self, listener: TransformerListener, component_name: str) -> None:
        super().add_listener(listener, component_name)
        if isinstance(listener, Listener):
            self._readers.add(listener.id)
            revision = self.model.attrs["revision"]
            if listener.attrs["revision"] is None:
                listener.attrs["revision"] = revision
            if listener.attrs["revision"] == revision:
                listener.encoder = self.model

    def predict(self, docs: Iterable[Doc]) -> Vectors:  # type: ignore[override]
        return self.model.predict(list(docs))

    def set_annotations(self, docs: Iterable[Doc], predictions: Any) -> None:
        docs = list(docs)
        if self._readers:
            board.post(docs, predictions, self.model.attrs["revision"], self._readers)
        stock = {x.upstream_name for x in self.listeners if not isinstance(x, Listener)}
        for doc, vectors in zip(docs, predictions) if stock else ():
            # A listener to "*" stays with an earlier transformer, if there is one.
            if self.name in stock or doc._.trf_data is None:
                doc._.trf_data = _as_trf_data(vectors)

    def update(
        self,
        examples: Iterable[Example],
        *,
        drop: float = 0.0,
        sgd: Optimizer | None = None,
        losses: dict[str, float] | None = None,
    ) -> dict[str, float]:
        examples = list(examples)
        validate_examples(examples, "AbsaTransformer.update")
        self._close_update()
        docs = [example.predicted for example in examples]
        vectors, backprop = self.model.begin_update(docs)
        self._open = _OpenUpdate(backprop, len(self.listeners), optimizer=sgd or None)
        # The output depends on the weights, so it tells runs and steps apart.
        seen = b"".join(to_numpy(own[:1]).tobytes() for own in vectors)
        revision = self.model.attrs["revision"] = f"{zlib.crc32(seen):08x}"
        batch_id = TransformerListener.get_batch_id(docs)
        for listener in self.listeners:
            if isinstance(listener, Listener):
                listener.attrs["revision"] = revision
                listener.encoder = self.model
                listener.receive(batch_id, vectors, self._add_gradients)
            else:
                add = partial(self._add_trf_gradients, vectors)
                listener.receive(batch_id, [_as_trf_data(own) for own in vectors], add)
        return {} if losses is None else losses

    def finish_update(self, sgd: Optimizer) -> None:
        if self._open and self._open.gradients is None:
            # `Language.update` calls this before the listeners have had their turn.
            self._open.optimizer = sgd
        else:
            self._close_update()
            self._step(sgd)

    def _step(self, optimizer: Optimizer) -> None:
        with on_device_of(self.model):
            self.model.finish_update(optimizer)

    def _add_gradients(self, gradients: Vectors) -> list[Doc]:
        update = self._open
        if update is not None:
            if update.gradients is not None:
                gradients = [a + b for a, b in zip(update.gradients, gradients)]
            update.gradients = gradients
            update.waiting -= 1
            if not update.waiting:
                self._close_update()
        return []

    def _add_trf_gradients(
        self, vectors: Vectors, gradients: list[TransformerData]
    ) -> list[Doc]:
        # Stock listeners leave out the empty Docs.
        found = (gradient.tensors[0][0] for gradient in gradients)
        return self._add_gradients([next(found) if len(v) else v for v in vectors])

    def _close_update(self) -> None:
        update, self._open = self._open, None
        if update is not None and update.gradients is not None:
            update.backprop(update.gradients)
            if update.optimizer is not None:
                self._step(update.optimizer)


def _as_trf_data(vectors: Any) -> TransformerData:
    """Token vectors in spacy-transformers' form, with one "wordpiece" a token."""
    if not len(vectors):
        return TransformerData.empty()
    data = TransformerData.zeros(*vectors.shape, xp=get_array_module(vectors))
    data.model_output["last_hidden_state"] = vectors[None]
    return data
