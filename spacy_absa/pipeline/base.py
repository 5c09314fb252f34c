from collections.abc import Callable, Iterable, Sequence
from functools import cached_property
from itertools import islice
from typing import Any, ClassVar

from spacy.language import Language
from spacy.pipeline import TrainablePipe
from spacy.tokens import Doc
from spacy.training import Example, validate_examples, validate_get_examples
from spacy.vocab import Vocab
from thinc.api import Optimizer, set_dropout_rate

from ..annotations import get_record, set_items
from ..models.batch import Batch
from ..models.devices import on_device_of
from ..models.encoder import segmenter_of
from ..models.heads import Head
from ..models.listener import Listener, encoder_of
from ..nn.calibration import Calibration
from ..nn.imitation import Belief, Consultation, Imitation
from ..nn.network import Labels
from ..records import CONFLICT, Item, Record, category_name
from ..text.segmenter import Segmenter
from ..topics import NO_TOPIC_HEAD
from .borrowing import has_default_model, with_ready_made_weights
from .scope import labels_whole_texts
from .storage import VerifiedStorage
from .streaming import Streaming


def default_config(architecture: str, scorer: str, **settings: Any) -> dict[str, Any]:
    """A head that trains on its own small CNN, which needs no download."""
    tok2vec = {
        "@architectures": "spacy.HashEmbedCNN.v2",
        "pretrained_vectors": None,
        "width": 96,
        "depth": 4,
        "embed_size": 2000,
        "window_size": 1,
        "maxout_pieces": 3,
        "subword_features": True,
    }
    return {
        "model": {"@architectures": architecture, "tok2vec": tok2vec},
        "segmenter": {"@misc": "spacy-absa.Segmenter.v1", "unit": "sentence"},
        "scorer": {"@scorers": scorer},
        **settings,
    }


def collect_names(items: Sequence[Item]) -> Labels:
    """The polarities and categories that some gold items use."""
    polarities = {item["polarity"] for item in items} - {None, CONFLICT}
    categories = {name for item in items if (name := category_name(item))}
    return {"polarities": sorted(polarities), "categories": sorted(categories)}


class AbsaPipe(VerifiedStorage, Streaming, TrainablePipe):  # type: ignore[misc]
    """What the heads share. Each converts between records and its network's tensors,
    in `_collect_labels`, `_make_lesson` and `_predict_items`."""

    key: ClassVar[str]  # the list of `doc._.absa` that it writes
    default_threshold: ClassVar[float] = 0.0  # until one has been fitted

    def __init__(
        self,
        vocab: Vocab,
        model: Head,
        name: str,
        *,
        segmenter: Segmenter,
        scorer: Callable | None = None,
        threshold: float | None = None,
        nlp: Language | None = None,
    ) -> None:
        """With `nlp`, it predicts with ready-made weights until it has its own."""
        self.vocab = vocab
        self.model = model
        self.name = name
        self.cfg: dict[str, Any] = {}
        self._segmenter = segmenter
        self._nlp = nlp
        self.threshold = threshold
        self.scorer = scorer
        # What the latest update measured besides its loss, for the training log.
        self.metrics: dict[str, float] = {}

    def _collect_labels(self, records: list[Record]) -> Labels:
        raise NotImplementedError

    def _make_lesson(self, batch: Batch, records: list[Record]) -> Any:
        raise NotImplementedError

    def _predict_items(self, batch: Batch) -> Iterable[tuple[int, Item]]:
        """Each item with the index of its Doc."""
        raise NotImplementedError

    def _category_gold(self, record: Record) -> list[Item]:
        """The gold items whose scope is a sentence or a whole text, if any."""
        return []

    def gold_queries(self, records: list[Record]) -> list[Any]:
        """For each record, what to ask so that all its gold is judged, or None."""
        return [None] * len(records)

    @property
    def _shim(self) -> Any:
        return self.model.shims[0]

    @property
    def segmenter(self) -> Segmenter:
        """The encoder's, if that has one, as both must read a text alike."""
        encoder = encoder_of(self.model.get_ref("tok2vec"))
        return segmenter_of(encoder) or self._segmenter

    @property
    def threshold(self) -> float:
        """The one that was set, or else the one that was fitted in training."""
        if self.fixed_threshold is not None:
            return self.fixed_threshold
        return self.cfg.get("threshold", self.default_threshold)

    @threshold.setter
    def threshold(self, threshold: float | None) -> None:
        if threshold is not None and not 0 <= threshold <= 1:
            raise ValueError(f"A threshold lies between 0 and 1; got {threshold}.")
        self.fixed_threshold = threshold

    @property
    def calibration(self) -> Calibration:
        return Calibration(*self.cfg.get("calibration", ()))

    @property
    def label_data(self) -> Labels | None:
        return self._shim.labels

    @property
    def polarities(self) -> list[str]:
        return (self.label_data or {}).get("polarities", [])

    @property
    def categories(self) -> list[str]:
        return (self.label_data or {}).get("categories", [])

    @property
    def labels(self) -> tuple[str, ...]:
        return (*self.categories, *self.polarities)

    def initialize(
        self,
        get_examples: Callable[[], Iterable[Example]],
        *,
        nlp: Language | None = None,
        labels: dict[str, Any] | None = None,
    ) -> None:
        """`labels` is another component's `label_data`; by default they are read
        from the examples' `reference._.absa`."""
        validate_get_examples(get_examples, f"{type(self).__name__}.initialize")
        labels = labels or self._collect_labels(_gold(get_examples()))
        if not labels["polarities"]:
            can_predict = self._borrows or self.label_data is not None
            if can_predict and not any(_gold(get_examples())):
                return  # it is another component that is being initialised
            raise ValueError(
                f"{self.name!r} found no labelled {self.key} in the training data. "
                f"Give it examples with `reference._.absa[{self.key!r}]`, or remove "
                "it from the pipeline."
            )
        docs = (example.predicted for example in get_examples())
        sample: Any = list(islice(filter(len, docs), 10))
        with on_device_of(self.model):
            self.model.initialize(X=sample or None, Y=labels)
        self._choose_scope(get_examples())

    def add_labels(
        self, examples: Iterable[Example], *, replace_categories: bool = False
    ) -> None:
        """Make room for the examples' new labels, and keep what has been learnt.
        With `replace_categories`, those that the examples do not use are dropped."""
        self._require_weights()
        examples = list(examples)
        labels = dict(self._shim.labels)
        for name, new in self._collect_labels(_gold(examples)).items():
            if name == "categories" and replace_categories:
                labels[name] = new
            elif isinstance(new, list):
                labels[name] = list(dict.fromkeys([*labels[name], *new]))
            else:
                labels[name] |= new
        with on_device_of(self.model):
            self._shim.resize(labels)
        self._choose_scope(examples)

    def _choose_scope(self, examples: Iterable[Example]) -> None:
        """A head that learns from the labels of whole reviews must judge them whole."""
        labelled = [
            (example.predicted, items)
            for example in examples
            if (items := self._category_gold(get_record(example.reference)))
        ]
        if not labelled:
            return
        self.cfg.pop("whole_texts", None)
        if labels_whole_texts(labelled, self.segmenter):
            self.cfg["whole_texts"] = True

    def _batch(self, docs: Iterable[Doc]) -> Batch:
        batch = Batch(docs, self.segmenter)
        if self.cfg.get("whole_texts"):
            batch.join_segments()
        return batch

    def predict(self, docs: Iterable[Doc]) -> list[list[Item]]:
        docs = list(docs)
        self._check_queries(docs)
        with on_device_of(self.model):
            if self._nlp and self._borrows:
                return with_ready_made_weights(self, docs, self._nlp.lang).predict(docs)
            self._require_weights()
            return self._predict_batch(self._batch(docs))

    def _predict_batch(self, batch: Batch) -> list[list[Item]]:
        items: list[list[Item]] = [[] for _ in batch.docs]
        calibration = self.calibration
        for doc_index, item in self._predict_items(batch) if batch.words else ():
            # These two answer another question than whether a finding is right.
            if item["polarity"] is not None and not item.get("queried"):
                item["score"] = calibration(item["score"])
            items[doc_index].append(item)
        return items

    def set_annotations(self, docs: Iterable[Doc], items: list[list[Item]]) -> None:
        for doc, own in zip(docs, items):
            set_items(doc, self.key, own)

    def update(
        self,
        examples: Iterable[Example],
        *,
        drop: float = 0.0,
        sgd: Optimizer | None = None,
        losses: dict[str, float] | None = None,
        beliefs: list[Belief] | None = None,
    ) -> dict[str, float]:
        """It also learns any `beliefs`, which a head with the same labels has of these
        examples."""
        examples = list(examples)
        validate_examples(examples, f"{type(self).__name__}.update")
        losses = {} if losses is None else losses
        if self._borrows and not any(_gold(examples)):
            return losses  # it is another component that is being trained
        self._require_weights()
        losses.setdefault(self.name, 0.0)
        batch = self._batch(example.predicted for example in examples)
        if batch.words:
            set_dropout_rate(self.model, drop)
            with on_device_of(self.model):
                lesson = self._make_lesson(batch, _gold(examples))
                if beliefs is not None:
                    lesson = Imitation(lesson, beliefs)
                self.metrics, backprop = self.model.begin_update((batch, lesson))
                backprop(None)
            losses[self.name] += self.metrics.pop("loss")
            if sgd:
                self.finish_update(sgd)
        return losses

    def beliefs(self, examples: list[Example]) -> list[Belief]:
        """Its probabilities on examples that its encoder has read, for a student."""
        batch = self._batch(example.predicted for example in examples)
        if not batch.words:
            return []
        with on_device_of(self.model):
            lesson = self._make_lesson(batch, _gold(examples))
            return self.model.predict((batch, Consultation(lesson)))

    def score(self, examples: Iterable[Example], **kwargs: Any) -> dict[str, Any]:
        """`spacy evaluate` asks nothing about the gold, which the accuracies need. So
        the texts that came with no queries are judged again, with them."""
        examples = list(examples)
        again = {}
        for i, query in enumerate(self.gold_queries(_gold(examples))):
            predicted = get_record(examples[i].predicted)
            if query and self.key in predicted and "queries" not in predicted:
                again[i] = examples[i].predicted.copy()
                again[i]._.absa = {"queries": {self.key: query}}
        tok2vec = self.model.get_ref("tok2vec")
        if isinstance(tok2vec, Listener):
            tok2vec.expect(list(again.values()))
        for i, doc in zip(again, self.pipe(again.values())):
            examples[i] = Example(doc, examples[i].reference)
        return super().score(examples, **kwargs)

    def _check_queries(self, docs: list[Doc]) -> None:
        """Topics that no component of the pipeline judges must not pass unnoticed."""
        asked = any(
            get_record(doc).get("queries", {}).get("categories") for doc in docs
        )
        if asked and self._nlp:
            keys = [getattr(pipe, "key", None) for _, pipe in self._nlp.components]
            if "categories" not in keys:
                raise ValueError(NO_TOPIC_HEAD)

    def finish_update(self, sgd: Optimizer) -> None:
        if self.label_data is not None:
            with on_device_of(self.model):
                super().finish_update(sgd)

    @property
    def _borrows(self) -> bool:
        return self.label_data is None and self._has_default_model

    @cached_property
    def _has_default_model(self) -> bool:
        return self._nlp is not None and has_default_model(self._nlp, self)

    def _require_weights(self) -> None:
        if self.label_data is None:
            raise ValueError(
                f"{self.name!r} has not been trained. Load a trained pipeline with "
                "spacy.load(), or train one: `spacy-absa train starter --output DIR`, "
                "or nlp.initialize() and nlp.update()."
            )

    def label_index(self, names: list[str], name: str | None) -> int:
        if name not in names:
            raise ValueError(
                f"{self.name!r} does not know the label {name!r}. "
                f"It was initialised with: {', '.join(names)}."
            )
        return names.index(name)


def _gold(examples: Iterable[Example]) -> list[Record]:
    return [get_record(example.reference) for example in examples]
