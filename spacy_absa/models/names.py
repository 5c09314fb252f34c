"""Topic names as vectors, from the encoder that also reads the reviews."""

import re
from itertools import islice

import torch
from spacy.tokens import Doc
from spacy.vocab import Vocab
from thinc.api import Model, xp2torch
from torch import Tensor
from torch.nn import functional

# Training has thousands of names, and encoding a batch's own afresh would double
# the cost of a step. So each step renews only this many, the oldest first.
N_RENEWED = 16
MAX_ALONE = 100
MAX_NAMES = 20_000


class NameVectors:
    """Encodes each name once. No gradient flows through a name."""

    def __init__(self) -> None:
        self._exact: dict[str, Tensor] = {}
        self._recent: dict[str, Tensor] = {}  # in order of age
        self._revision: str | None = None

    def for_prediction(self, encoder: Model, names: list[str]) -> Tensor:
        revision = encoder.attrs.get("revision")
        is_usable = revision == self._revision and len(self._exact) < MAX_NAMES
        known = self._exact if is_usable else {}
        new = [name for name in names if name not in known]
        # One at a time while that is quick, as a batch's padding moves the last digits.
        groups = [new] if len(new) > MAX_ALONE else [[name] for name in new]
        vectors = [vector for group in groups for vector in _encode(encoder, group)]
        self._exact = known = known | dict(zip(new, vectors))
        self._revision = revision
        return torch.stack([known[name] for name in names])

    def for_training(self, encoder: Model, names: list[str]) -> Tensor:
        if self._revision and self._revision == encoder.attrs.get("revision"):
            return self.for_prediction(encoder, names)  # the encoder stands still
        self._exact = {}
        wanted = set(names)
        oldest = islice((name for name in self._recent if name in wanted), N_RENEWED)
        for name in list(oldest):
            del self._recent[name]
        if missing := [name for name in names if name not in self._recent]:
            self._recent.update(zip(missing, _encode(encoder, missing)))
        return torch.stack([self._recent[name] for name in names])


def _encode(encoder: Model, names: list[str]) -> list[Tensor]:
    """The mean of each name's tokens, as in AS-Reasoner's Eq. 2."""
    vocab = Vocab()
    docs = [Doc(vocab, words=_words(name)) for name in names]
    arrays = map(xp2torch, encoder.predict(docs))
    return [functional.layer_norm(own, own.shape[1:]).mean(0) for own in arrays]


def _words(name: str) -> list[str]:
    """`FOOD#STYLE_OPTIONS` is read as "food style options"."""
    plain = re.sub(r"(?<=\w)[#_](?=\w)", " ", name)
    return (plain.lower() if name.isupper() else plain).split()
