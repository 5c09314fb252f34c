from typing import Any, NamedTuple

import torch
from torch import Tensor, nn
from torch.nn import functional

from .network import Labels, Network
from .ranges import Evidence, pool
from .reasoner import Reasoner
from .tagger import UNKNOWN, Layout, Tagger

# Tokens read on each side of a term. It keeps a text with no full stops linear.
CONTEXT = 48


class TermTask(NamedTuple):
    layout: Layout
    given: Tensor  # [n, 2], spans to judge
    find: bool  # whether to look for further spans


class TermLesson(NamedTuple):
    segments: Tensor  # [s, 2]
    spans: Tensor  # [n, 2]
    polarities: Tensor  # [n], UNKNOWN for a conflict
    findable: Tensor  # [n], False for a span that teaches only its polarity
    complete: Tensor | None  # [m, 2] for the tagger; None leaves it untrained


class Terms(NamedTuple):
    """The given spans, followed by the found ones."""

    spans: Tensor  # [n, 2]
    polarities: Tensor  # [n]
    scores: Tensor  # [n]
    evidence: Evidence


class TermNetwork(Network):
    def __init__(
        self,
        token_width: int,
        labels: Labels,
        *,
        skip: bool,
        proximity: float,
        dropout: float,
        polarity_weight: float = 1.0,
        **reasoner: Any,
    ) -> None:
        super().__init__()
        n_classes = len(labels["polarities"])
        self.proximity = proximity
        self.polarity_weight = polarity_weight
        self.tagger = Tagger(token_width, dropout)
        self.reasoner = Reasoner(token_width, n_classes, dropout=dropout, **reasoner)
        self.skip = (
            nn.Sequential(nn.Dropout(dropout), nn.Linear(token_width, n_classes))
            if skip
            else None
        )

    def judge(
        self, tokens: Tensor, spans: Tensor, segments: Tensor
    ) -> tuple[Tensor, Evidence]:
        starts, ends = spans.T.contiguous()
        segment_ends = segments[:, 1].contiguous()
        first = segments[torch.searchsorted(segment_ends, starts, right=True), 0]
        last = segment_ends[torch.searchsorted(segment_ends, ends)]
        contexts = [first.maximum(starts - CONTEXT), last.minimum(ends + CONTEXT)]
        aspects = pool(tokens, spans, "sum")  # Eq. 1

        def prior(members: Tensor, rows: Tensor) -> Tensor:
            distances = (starts[members, None] - rows).maximum(
                rows + 1 - ends[members, None]
            )
            return -self.proximity * distances.clamp(min=0)

        logits, evidence = self.reasoner(
            tokens, aspects, torch.stack(contexts, 1), prior
        )
        if self.skip is not None:
            logits = logits + self.skip(aspects / (ends - starts)[:, None])
        return logits, evidence

    def predict(self, tokens: Tensor, task: TermTask) -> Terms:
        spans, span_scores = task.given, tokens.new_ones(len(task.given))
        if task.find:
            found, scores = self.tagger.find(tokens, task.layout)
            spans = torch.cat([spans, found])
            span_scores = torch.cat([span_scores, scores])
        logits, evidence = self.judge(tokens, spans, task.layout.segments)
        scores, polarities = logits.softmax(-1).max(-1)  # Eq. 14
        return Terms(spans, polarities, span_scores * scores, evidence)

    def loss(self, tokens: Tensor, lesson: TermLesson) -> tuple[Tensor, dict]:
        logits, _ = self.judge(tokens, lesson.spans, lesson.segments)
        loss = self.polarity_weight * functional.cross_entropy(  # Eq. 15
            logits, lesson.polarities, ignore_index=UNKNOWN, reduction="sum"
        )
        if lesson.complete is not None:
            spans = lesson.spans[lesson.findable]
            loss = loss + self.tagger.loss(tokens, spans, lesson.complete)
        return loss, {}
