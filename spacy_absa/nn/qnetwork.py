"""The two halves of the Q-network: what the text says, and what to do next."""

import torch
from torch import Tensor, nn
from torch.nn import functional

from .mdp import COST
from .ranges import Evidence, map_padded, strongest


class CategoryAttention(nn.Module):
    """Reads the text once for each category."""

    parts: Tensor

    def __init__(
        self,
        token_width: int,
        entities: list[int],
        attributes: list[int],
        n_polarities: int,
        dropout: float,
    ) -> None:
        super().__init__()
        self.dropout = nn.Dropout(dropout)
        # A category's weights are the sum of shared, entity, attribute and own ones,
        # so that rare categories learn from their relatives.
        parts = [[0] * len(entities), entities, attributes, list(range(len(entities)))]
        self.register_buffer("parts", torch.tensor(parts), persistent=False)
        n_outputs = 2 + n_polarities  # the attention score, presence, each polarity
        self.weights = nn.ParameterList(
            0.005 * torch.randn(max(part) + 1, n_outputs, token_width) for part in parts
        )
        self.bias = nn.Parameter(torch.zeros(len(entities), n_outputs - 1))
        nn.init.constant_(self.bias[:, 0], -2.0)  # most categories are absent

    def forward(self, tokens: Tensor, scopes: Tensor) -> tuple[Tensor, Evidence]:
        """Logits [scopes, categories, 1 + polarities], and evidence for each."""
        weights = torch.stack([w[p] for w, p in zip(self.weights, self.parts)]).sum(0)
        outputs = torch.einsum("nd,cod->nco", self.dropout(tokens), weights)

        def read(_: Tensor, rows: Tensor, mask: Tensor) -> tuple[Tensor, ...]:
            padded = outputs[rows]  # [b, t, categories, outputs]
            scores = padded[..., 0].masked_fill(~mask[..., None], -torch.inf)
            attention = scores.softmax(1)
            logits = (attention[..., None] * padded[..., 1:]).sum(1) + self.bias
            return logits, *strongest(attention.mT, rows[:, None])

        logits, *evidence = map_padded(read, scopes)
        return logits, Evidence(*evidence)


class Policy(nn.Module):
    """Turns leaf probabilities and the triples so far into Q-values."""

    def __init__(self, n_categories: int, n_polarities: int, width: int) -> None:
        super().__init__()
        leaves = n_categories, n_polarities
        self.input = nn.Parameter(0.1 * torch.randn(2, *leaves, width))
        self.hidden = nn.Sequential(nn.ReLU(), nn.Linear(width, width), nn.ReLU())
        # Zero outputs make the first policy a threshold on the probabilities.
        self.residual = nn.Parameter(torch.zeros(*leaves, width))
        self.values = nn.Parameter(torch.zeros(3, width))

    def forward(self, probs: Tensor, emitted: Tensor) -> tuple[Tensor, Tensor]:
        """Both [b, leaves] -> Q [b, leaves + 1], and the leaves' corrected logits."""
        state = torch.cat([emitted, probs.detach()], -1)
        hidden = self.hidden(state @ self.input.flatten(0, 2))
        logits = probs.logit(1e-6) + hidden @ self.residual.flatten(0, 1).T
        stop, value, slope = (hidden @ self.values.T).split(1, -1)
        gains = logits.sigmoid() - COST
        # The future is worth something only if a second leaf is worth naming. A free
        # value stays a little above zero, and buys one triple too many.
        still_open = functional.pad(gains.detach().masked_fill(emitted, 0), (0, 1))
        runner_up = still_open.topk(2).values[:, 1:].relu()
        leaves = value * runner_up + (1 + slope) * gains
        return torch.cat([leaves, stop], -1), logits
