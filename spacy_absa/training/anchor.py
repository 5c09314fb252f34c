"""Holds an encoder near where it started, while it learns from new labels.

The heads share the encoder, and one that gets no labels is left behind when that
moves. So every step also pulls the vectors of a few texts back to what they were.
"""

import random
from collections.abc import Callable
from functools import cache
from typing import Any

from spacy.language import Language
from spacy.tokens import Doc
from spacy.util import registry, resolve_dot_names

from ..data.datasets import load_dataset

STRENGTH = 40.0
N_TEXTS = 1000  # from each of the two sources
MAX_TOKENS = 60
TOKENS_PER_STEP = 250


@registry.callbacks("spacy-absa.anchor.v1")
def make_anchor(
    strength: float = STRENGTH, encoder: str = "absa_transformer"
) -> Callable[[Language, dict[str, Any]], None]:
    """For `[training.before_update]`."""
    return _Anchor(strength, encoder)


class _Anchor:
    def __init__(self, strength: float, encoder: str) -> None:
        self.strength = strength
        self.encoder = encoder
        self._originals: list[tuple[Doc, Any]] = []

    def __call__(self, nlp: Language, info: dict[str, Any]) -> None:
        if not self.strength:
            return
        pipe: Any = nlp.get_pipe(self.encoder)
        if not self._originals:
            # Its noise would count as a change, and be trained away.
            pipe.model.shims[0].switch_off_dropout()
            docs = _sample_docs(nlp)
            self._originals = list(zip(docs, pipe.predict(docs)))
        docs, originals, n_tokens = [], [], 0
        while n_tokens < TOKENS_PER_STEP:
            doc, original = random.choice(self._originals)
            docs.append(doc)
            originals.append(original)
            n_tokens += len(doc)
        vectors, backprop = pipe.model.begin_update(docs)
        # The loss is the squared change, as a share of the vectors' squared size.
        size = sum(float((own**2).sum()) for own in originals)
        scale = 2 * self.strength / max(size, 1e-6)
        backprop([scale * (now - then) for now, then in zip(vectors, originals)])


def _sample_docs(nlp: Language) -> list[Doc]:
    """The starts of some training texts and, for English, of reviews of all kinds."""
    config = nlp.config.interpolate()
    (corpus,) = resolve_dot_names(config, [config["training"]["train_corpus"]])
    sources = [[example.text for example in corpus(nlp)]]
    if nlp.lang == "en":
        sources.append(_general_texts())
    count = min(N_TEXTS, 8 * config["training"]["max_steps"] or N_TEXTS)
    texts = [x for own in sources for x in random.sample(own, min(count, len(own)))]
    docs = (nlp.make_doc(text)[:MAX_TOKENS].as_doc() for text in texts)
    return [doc for doc in docs if len(doc)]


@cache
def _general_texts() -> list[str]:
    return [record["text"] for record in load_dataset("everyday").splits["train"]]
