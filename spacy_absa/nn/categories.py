import re
from typing import Any, NamedTuple

import torch
from torch import Tensor, nn
from torch.nn import functional

from .network import Labels, Network
from .ranges import Evidence, pool
from .reasoner import Reasoner


class CategoryTask(NamedTuple):
    contexts: Tensor  # [n, 2]
    categories: Tensor  # [n]


class CategoryLesson(NamedTuple):
    task: CategoryTask
    mentioned: Tensor  # [n]
    polarities: Tensor  # [n, polarities]; a row of zeros teaches no polarity


class Verdicts(NamedTuple):
    mentioned: Tensor  # [n], a probability
    polarities: Tensor  # [n, polarities], given that it is mentioned
    evidence: Evidence


class CategoryNetwork(Network):
    """AS-Reasoner with a category as the aspect, and one more output: whether the
    text mentions it."""

    name_words: Tensor

    def __init__(self, token_width: int, labels: Labels, **reasoner: Any) -> None:
        super().__init__()
        names = [re.split(r"[\W_]+", name.lower()) for name in labels["categories"]]
        words = list(dict.fromkeys(word for name in names for word in name))
        counts = [[float(name.count(word)) for word in words] for name in names]
        self.register_buffer("name_words", torch.tensor(counts), persistent=False)
        self.word_vectors = nn.Parameter(torch.randn(len(words), token_width))
        self.word_keys = nn.Parameter(torch.zeros(len(words), token_width))
        self.reasoner = Reasoner(token_width, 1 + len(labels["polarities"]), **reasoner)

    def forward(self, tokens: Tensor, task: CategoryTask) -> tuple[Tensor, Evidence]:
        aspects = self.name_words @ self.word_vectors  # Eq. 2
        # [categories, tokens]. Alone, the LSTM is slow to learn which words bear on
        # which category.
        matches = self.name_words @ self.word_keys @ self.reasoner.dropout(tokens).T

        def prior(members: Tensor, rows: Tensor) -> Tensor:
            return matches[task.categories[members, None], rows]

        logits, evidence = self.reasoner(
            tokens, aspects[task.categories], task.contexts, prior
        )
        in_matches = task.contexts + len(tokens) * task.categories[:, None]
        best = pool(matches.view(-1, 1), in_matches, "max")
        return torch.cat([logits[:, :1] + best, logits[:, 1:]], 1), evidence

    def predict(self, tokens: Tensor, task: CategoryTask) -> Verdicts:
        logits, evidence = self(tokens, task)
        return Verdicts(logits[:, 0].sigmoid(), logits[:, 1:].softmax(-1), evidence)

    def loss(self, tokens: Tensor, lesson: CategoryLesson) -> tuple[Tensor, dict]:
        logits, _ = self(tokens, lesson.task)
        mention = functional.binary_cross_entropy_with_logits(
            logits[:, 0], lesson.mentioned, reduction="sum"
        )
        polarity = functional.cross_entropy(
            logits[:, 1:], lesson.polarities, reduction="sum"
        )
        return mention + polarity, {}
