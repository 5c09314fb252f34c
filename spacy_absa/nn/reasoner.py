"""AS-Reasoner, from "Attention-based Sentiment Reasoner for aspect-based sentiment
analysis". Equation numbers are the paper's."""

from collections.abc import Callable
from typing import Literal

import torch
from torch import Tensor, nn

from .ranges import EVIDENCE_SIZE, Evidence, map_padded, strongest

Attention = Literal["intra", "global", "both"]


class ReasonerLayer(nn.Module):
    def __init__(self, width: int, attention: Attention, intra_rows: int) -> None:
        super().__init__()
        self.encoder = nn.LSTM(2 * width, width, batch_first=True)
        # Global attention (Eq. 10) is intra attention (Eq. 6, 7) with a single row.
        rows = {"intra": [intra_rows], "global": [1], "both": [intra_rows, 1]}
        self.scorers = nn.ModuleList(nn.Linear(3 * width, n) for n in rows[attention])

    def forward(
        self, tokens: Tensor, aspect: Tensor, memory: Tensor, bias: Tensor
    ) -> tuple[Tensor, Tensor]:
        """tokens [b, t, w], aspect and memory [b, w] -> reading [b, w], and the
        attention [b, t]. `bias` [b, t] is added to the attention scores. It is -inf on
        padding, which is on the right, where the LSTM gets to it last."""
        aspect, memory = (x[:, None].expand_as(tokens) for x in (aspect, memory))
        states, _ = self.encoder(torch.cat([tokens, aspect], -1))  # Eq. 3
        features = torch.cat([aspect, states, memory], -1)
        scores = torch.stack([s(features).amax(-1).relu() for s in self.scorers])
        weights = (scores + bias).softmax(-1)  # Eq. 8, 11
        reading = (weights.sum(0)[:, None] @ states)[:, 0]  # Eq. 9, 12
        return reading, weights.mean(0)


class Reasoner(nn.Module):
    """Classifies aspects by reading their contexts `layers` times."""

    def __init__(
        self,
        token_width: int,
        n_classes: int,
        *,
        width: int,
        layers: int,
        attention: Attention,
        intra_rows: int,
        dropout: float,
    ) -> None:
        super().__init__()
        self.dropout = nn.Dropout(dropout)
        self.project = (
            nn.Identity()
            if token_width == width
            else nn.Linear(token_width, width, bias=False)
        )
        self.first_memory = nn.Parameter(0.01 * torch.randn(width))
        self.layers = nn.ModuleList(
            ReasonerLayer(width, attention, intra_rows) for _ in range(layers)
        )
        self.output = nn.Linear(width, n_classes)

    def forward(
        self,
        tokens: Tensor,
        aspects: Tensor,
        contexts: Tensor,
        prior: Callable[[Tensor, Tensor], Tensor] | None = None,
    ) -> tuple[Tensor, Evidence]:
        """tokens [n, d], aspects [a, d], contexts [a, 2] -> logits [a, classes].

        `prior(aspect indices [b], rows [b, t])` biases the attention.
        """
        if not len(aspects) or not self.layers:
            rows = contexts[:, :1].expand(-1, EVIDENCE_SIZE)
            logits = tokens.new_zeros(len(aspects), self.output.out_features)
            return logits, Evidence(rows, tokens.new_zeros(rows.shape))
        tokens = self.project(self.dropout(tokens))
        aspects = self.project(self.dropout(aspects))

        def read(members: Tensor, rows: Tensor, mask: Tensor) -> tuple[Tensor, ...]:
            words, aspect = tokens[rows], aspects[members]
            memory = self.first_memory.expand_as(aspect)
            bias = torch.where(mask, prior(members, rows) if prior else 0.0, -torch.inf)
            for layer in self.layers:
                memory, attention = layer(words, aspect, memory, bias)  # Eq. 5
            return memory, *strongest(attention, rows)

        memory, *evidence = map_padded(read, contexts)
        return self.output(self.dropout(memory)), Evidence(*evidence)  # Eq. 13
