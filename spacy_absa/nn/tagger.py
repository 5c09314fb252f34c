from typing import NamedTuple

import torch
from torch import Tensor, nn
from torch.nn import functional

from .ranges import expand, pool

OUTSIDE, BEGIN, INSIDE = range(3)
UNKNOWN = -100
# A token is tagged above this probability. F1 is best a little below a half.
THRESHOLD = 0.4


class Layout(NamedTuple):
    segments: Tensor  # [s, 2]
    is_word: Tensor  # [tokens], False for punctuation, emoji and markup


class Tagger(nn.Module):
    """Finds spans with one BIO tag for each token."""

    def __init__(self, token_width: int, dropout: float) -> None:
        super().__init__()
        self.layers = nn.Sequential(nn.Dropout(dropout), nn.Linear(token_width, 3))

    def loss(self, tokens: Tensor, spans: Tensor, complete: Tensor) -> Tensor:
        """`complete` [n, 2] are the ranges in which every span is labelled."""
        tags = spans.new_full((len(tokens),), UNKNOWN)
        tags[expand(complete)[0]] = OUTSIDE
        # Elsewhere only a span's two neighbours are taken to be outside. Without
        # them, partial labels would teach that every token belongs to a span.
        neighbours = torch.cat([spans[:, 0] - 1, spans[:, 1]])
        tags[neighbours.clamp(0, len(tokens) - 1)] = OUTSIDE
        tags[expand(spans)[0]] = INSIDE
        tags[spans[:, 0]] = BEGIN
        return functional.cross_entropy(
            self.layers(tokens), tags, ignore_index=UNKNOWN, reduction="sum"
        )

    @torch.no_grad()
    def find(self, tokens: Tensor, layout: Layout) -> tuple[Tensor, Tensor]:
        """Spans [n, 2] and their probabilities [n]. Each lies in one segment, and
        begins and ends with a word."""
        log_probs = self.layers(tokens).log_softmax(-1)
        tagged = log_probs[:, OUTSIDE].exp() < 1 - THRESHOLD
        inside = log_probs[:, INSIDE] > log_probs[:, BEGIN]
        inside[layout.segments[:, 0]] = False
        words = tagged & layout.is_word
        # Punctuation counts only within a span, as in "check-in".
        joins_words = _previous(words) & _next(words & inside)
        tagged = words | (tagged & inside & joins_words)
        continues = tagged & inside & _previous(tagged)
        starts = (tagged & ~continues).nonzero()
        ends = (tagged & ~_next(continues)).nonzero() + 1
        spans = torch.cat([starts, ends], dim=1)
        chosen = torch.where(continues, log_probs[:, INSIDE], log_probs[:, BEGIN])
        return spans, pool(chosen[:, None], spans, "sum")[:, 0].exp()


def _previous(mask: Tensor) -> Tensor:
    """For each token, whether the mask holds for the one before it."""
    return functional.pad(mask[:-1], (1, 0))


def _next(mask: Tensor) -> Tensor:
    return functional.pad(mask[1:], (0, 1))
