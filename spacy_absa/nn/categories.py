import re
from typing import Any, NamedTuple

import torch
from torch import Tensor, nn
from torch.nn import functional

from .network import Labels, NamedAxes, Network
from .ranges import Evidence, pool
from .reasoner import Reasoner


class CategoryTask(NamedTuple):
    scopes: Tensor  # [s, 2]
    categories: Tensor  # [k] indices or, for a TopicNetwork, [k, width] vectors
    asked: Tensor  # [s, k]
    threshold: float = 0.0  # of being mentioned


class CategoryLesson(NamedTuple):
    task: CategoryTask
    mentioned: Tensor  # [s, k]
    polarities: Tensor  # [s, k, polarities]; a row of zeros teaches no polarity


class Verdicts(NamedTuple):
    mentioned: Tensor  # [s, k], a probability
    polarities: Tensor  # [s, k, polarities], given that it is mentioned
    chosen: Tensor  # [s, k], asked and above the threshold
    evidence: Evidence  # for each that is chosen, row by row


def category_loss(mentioned: Tensor, logits: Tensor, lesson: CategoryLesson) -> Tensor:
    """`mentioned` has a logit for each case that is asked, and `logits` a row for
    each that has a polarity."""
    gold = lesson.polarities[lesson.polarities.any(-1)]
    mention = functional.binary_cross_entropy_with_logits(
        mentioned, lesson.mentioned[lesson.task.asked].float(), reduction="sum"
    )
    targets = gold / gold.sum(-1, keepdim=True)
    return mention + functional.cross_entropy(logits, targets, reduction="sum")


class CategoryNetwork(Network):
    """AS-Reasoner with a known category as the aspect, and one more output: whether
    the text mentions it."""

    name_words: Tensor

    def __init__(self, token_width: int, labels: Labels, **reasoner: Any) -> None:
        super().__init__()
        names = [re.split(r"[\W_]+", name.lower()) for name in labels["categories"]]
        self.words = words = list(
            dict.fromkeys(word for name in names for word in name)
        )
        counts = [[float(name.count(word)) for word in words] for name in names]
        self.register_buffer("name_words", torch.tensor(counts), persistent=False)
        self.word_vectors = nn.Parameter(torch.randn(len(words), token_width))
        self.word_keys = nn.Parameter(torch.zeros(len(words), token_width))
        self.reasoner = Reasoner(token_width, 1 + len(labels["polarities"]), **reasoner)

    def named_axes(self) -> NamedAxes:
        return dict.fromkeys(("word_vectors", "word_keys"), (0, self.words))

    def forward(self, tokens: Tensor, task: CategoryTask) -> tuple[Tensor, Evidence]:
        """Logits [cases that are asked, 1 + polarities]."""
        scopes, columns = task.asked.nonzero().T
        contexts, categories = task.scopes[scopes], task.categories[columns]
        aspects = self.name_words @ self.word_vectors  # Eq. 2
        # [categories, tokens]. Alone, the LSTM is slow to learn which words bear on
        # which category.
        matches = self.name_words @ self.word_keys @ self.reasoner.dropout(tokens).T

        def prior(members: Tensor, rows: Tensor) -> Tensor:
            return matches[categories[members, None], rows]

        logits, evidence = self.reasoner(tokens, aspects[categories], contexts, prior)
        in_matches = contexts + len(tokens) * categories[:, None]
        best = pool(matches.view(-1, 1), in_matches, "max")
        return torch.cat([logits[:, :1] + best, logits[:, 1:]], 1), evidence

    def predict(self, tokens: Tensor, task: CategoryTask) -> Verdicts:
        cases, evidence = self(tokens, task)
        logits = cases.new_zeros(*task.asked.shape, cases.shape[1])
        logits[task.asked] = cases
        mentioned = logits[..., 0].sigmoid()
        chosen = task.asked & (mentioned >= task.threshold)
        evidence = Evidence(*(part[chosen[task.asked]] for part in evidence))
        return Verdicts(mentioned, logits[..., 1:].softmax(-1), chosen, evidence)

    def loss(self, tokens: Tensor, lesson: CategoryLesson) -> tuple[Tensor, dict]:
        logits, _ = self(tokens, lesson.task)
        judged = lesson.polarities.any(-1)[lesson.task.asked]
        return category_loss(logits[:, 0], logits[judged, 1:], lesson), {}
