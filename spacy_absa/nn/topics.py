from typing import Any

import torch
from torch import Tensor, nn
from torch.nn import functional

from .categories import CategoryLesson, CategoryTask, Verdicts, category_loss
from .network import Labels, Network
from .ranges import Evidence, map_padded, pool
from .reasoner import Reasoner

# Cosines are too close together to serve as logits.
SCALE = 10.0


class TopicNetwork(Network):
    """AS-Reasoner with the encoding of a name as the aspect, so that it can judge
    names that training never saw. `task.categories` is [k, token_width].

    Every name is matched with every token, which is cheap. The reasoner then reads
    only where a name is mentioned, with those matches as its attention prior.
    """

    def __init__(self, token_width: int, labels: Labels, **reasoner: Any) -> None:
        super().__init__()
        n_polarities = len(labels["polarities"])
        # Added to the identity, so that the encoder's own similarities are the start.
        self.shift = nn.Parameter(torch.zeros(token_width, token_width))
        self.gate = nn.Parameter(torch.zeros(token_width))
        self.mention = nn.Linear(2, 1)
        nn.init.constant_(self.mention.weight, 0.7)
        nn.init.constant_(self.mention.bias, -5.0)
        self.first_impression = nn.Linear(token_width, n_polarities)
        self.reasoner = Reasoner(token_width, n_polarities, **reasoner)

    def match(self, tokens: Tensor, task: CategoryTask) -> tuple[Tensor, ...]:
        """Logits of being mentioned [s, k] and of a first impression of the polarity
        [s, k, polarities], and each token's match with each name [n, k]."""
        tokens = self.reasoner.dropout(tokens)
        keys, names = (x + x @ self.shift / SCALE for x in (tokens, task.categories))
        names = SCALE * functional.normalize(names).T
        matches = functional.normalize(keys) @ names + (tokens @ self.gate)[:, None]
        gists = functional.normalize(pool(keys, task.scopes, "mean")) @ names
        moods = self.first_impression(tokens)

        def read(_: Tensor, rows: Tensor, mask: Tensor) -> tuple[Tensor, ...]:
            own = matches[rows]  # [b, t, k]
            weights = own.masked_fill(~mask[..., None], -torch.inf).softmax(1)
            return (weights * own).sum(1), weights.mT @ moods[rows]

        best, impressions = map_padded(read, task.scopes)
        mentioned = self.mention(torch.stack([best, gists], -1))[..., 0]
        return mentioned, impressions, matches

    def reason(
        self, tokens: Tensor, task: CategoryTask, matches: Tensor, chosen: Tensor
    ) -> tuple[Tensor, Evidence]:
        """What to add to the first impressions where `chosen` [s, k] is set."""
        scopes, names = chosen.nonzero().T

        def prior(members: Tensor, rows: Tensor) -> Tensor:
            return matches[rows, names[members, None]]

        return self.reasoner(tokens, task.categories[names], task.scopes[scopes], prior)

    def predict(self, tokens: Tensor, task: CategoryTask) -> Verdicts:
        mentioned, logits, matches = self.match(tokens, task)
        chosen = task.asked & (mentioned.sigmoid() >= task.threshold)
        corrections, evidence = self.reason(tokens, task, matches, chosen)
        logits[chosen] += corrections
        return Verdicts(mentioned.sigmoid(), logits.softmax(-1), chosen, evidence)

    def loss(self, tokens: Tensor, lesson: CategoryLesson) -> tuple[Tensor, dict]:
        task = lesson.task
        if not task.asked.any():
            return tokens.new_zeros(()), {}
        mentioned, impressions, matches = self.match(tokens, task)
        judged = lesson.polarities.any(-1)
        corrections, _ = self.reason(tokens, task, matches, judged)
        # The first impression alone answers for a name that is not mentioned.
        logits = torch.stack([impressions[judged], impressions[judged] + corrections])
        losses = [category_loss(mentioned[task.asked], x, lesson) for x in logits]
        return torch.stack(losses).mean(), {}
