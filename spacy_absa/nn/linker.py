"""Links terms to opinion words, and labels each link."""

from bisect import bisect_left
from collections.abc import Iterable, Iterator
from typing import NamedTuple

import torch
from torch import Tensor, nn
from torch.nn import functional

from .network import Labels, NamedAxes, Network
from .ranges import Range, pool
from .tagger import Layout, Tagger

# A term is tried with this many opinions on each side, so the cost stays linear.
NEAREST = 4
N_DISTANCES = 8


class Pair(NamedTuple):
    """A possible link. None stands for an implicit term or opinion."""

    scope: Range
    term: Range | None
    opinion: Range | None


class LinkTask(NamedTuple):
    layout: Layout
    terms: list[Range]  # terms that are already known
    unsearched: set[Range]  # the segments in which to look for terms


class Links(NamedTuple):
    pairs: list[Pair]
    categories: Tensor  # [n]
    scores: Tensor  # [n], that the pair is a link of that category
    polarities: Tensor  # [n, polarities]


class LinkLesson(NamedTuple):
    layout: Layout
    links: list[tuple[Pair, int | None, int | None]]  # with category and polarity
    all_terms: list[Range]  # the scopes in which every term is labelled
    all_links: list[Range]  # those in which every opinion is, too


def _within(spans: list[Range], scope: Range) -> list[Range]:
    return spans[bisect_left(spans, (scope[0],)) : bisect_left(spans, (scope[1],))]


def candidate_pairs(
    scopes: Iterable[Range], terms: Iterable[Range], opinions: Iterable[Range]
) -> Iterator[Pair]:
    all_terms, all_opinions = sorted(set(terms)), sorted(set(opinions))
    for scope in scopes:
        near = _within(all_opinions, scope)
        for term in _within(all_terms, scope):
            middle = bisect_left(near, term)
            for opinion in (*near[max(0, middle - NEAREST) : middle + NEAREST], None):
                yield Pair(scope, term, opinion)
        for opinion in (*near, None):
            yield Pair(scope, None, opinion)


def _distance(pair: Pair) -> int:
    """A bucket for each kind of implicit pair, and for each side and log-distance."""
    if pair.term is None or pair.opinion is None:
        return 2 * N_DISTANCES + (pair.term is None) + 2 * (pair.opinion is None) - 1
    gap = max(pair.opinion[0] - pair.term[1], pair.term[0] - pair.opinion[1], 0)
    side = N_DISTANCES * (pair.opinion < pair.term)
    return side + min(gap.bit_length(), N_DISTANCES - 1)


def _find(tagger: Tagger, tokens: Tensor, layout: Layout) -> list[Range]:
    return [(start, end) for start, end in tagger.find(tokens, layout)[0].tolist()]


class Linker(Network):
    def __init__(
        self, token_width: int, labels: Labels, *, width: int, dropout: float
    ) -> None:
        super().__init__()
        self.has_opinion_words = labels["opinion_words"]
        self.categories = labels["categories"]
        self.term_tagger = Tagger(token_width, dropout)
        self.opinion_tagger = Tagger(token_width, dropout)
        self.dropout = nn.Dropout(dropout)
        self.as_term, self.as_opinion, self.as_scope = (
            nn.Linear(token_width, width) for _ in range(3)
        )
        self.distance = nn.Embedding(2 * N_DISTANCES + 3, width)
        self.hidden = nn.Sequential(nn.Linear(3 * width, width), nn.GELU())
        self.valid = nn.Linear(width, 1)
        self.category = nn.Linear(width, max(1, len(labels["categories"])))
        self.polarity = nn.Linear(width, len(labels["polarities"]))

    def named_axes(self) -> NamedAxes:
        return dict.fromkeys(("category.weight", "category.bias"), (0, self.categories))

    def forward(self, tokens: Tensor, pairs: list[Pair]) -> Tensor:
        """[pairs, width]. The sentence's vector stands for an implicit side."""
        spans: dict[Range, int] = {}
        table = [
            [spans.setdefault(span or pair.scope, len(spans)) for span in pair]
            + [_distance(pair)]
            for pair in pairs
        ]
        scope, term, opinion, distance = torch.tensor(table, device=tokens.device).T
        vectors = self.dropout(pool(tokens, scope.new_tensor(list(spans)), "mean"))
        term, opinion = self.as_term(vectors)[term], self.as_opinion(vectors)[opinion]
        setting = self.as_scope(vectors)[scope] + self.distance(distance)
        features = torch.cat([term + setting, opinion, term * opinion], -1)
        return self.dropout(self.hidden(features))

    def _find_opinions(self, tokens: Tensor, layout: Layout) -> list[Range]:
        if not self.has_opinion_words:
            return []
        return _find(self.opinion_tagger, tokens, layout)

    def predict(self, tokens: Tensor, task: LinkTask) -> Links:
        terms = list(task.terms)
        if task.unsearched:
            found = _find(self.term_tagger, tokens, task.layout)
            terms += [t for scope in task.unsearched for t in _within(found, scope)]
        scopes = [(start, end) for start, end in task.layout.segments.tolist()]
        opinions = self._find_opinions(tokens, task.layout)
        pairs = list(candidate_pairs(scopes, terms, opinions))
        hidden = self(tokens, pairs)
        scores, categories = self.category(hidden).softmax(-1).max(-1)
        scores = scores * self.valid(hidden)[:, 0].sigmoid()
        return Links(pairs, categories, scores, self.polarity(hidden).softmax(-1))

    def loss(self, tokens: Tensor, lesson: LinkLesson) -> tuple[Tensor, dict]:
        def ranges(spans: list[Range]) -> Tensor:
            return lesson.layout.segments.new_tensor(spans).view(-1, 2)

        gold = [pair for pair, _, _ in lesson.links]
        terms = [pair.term for pair in gold if pair.term]
        opinions = [pair.opinion for pair in gold if pair.opinion]
        loss = self.term_tagger.loss(tokens, ranges(terms), ranges(lesson.all_terms))
        loss += self.opinion_tagger.loss(
            tokens, ranges(opinions), ranges(lesson.all_links)
        )

        # The taggers' own mistakes are the wrong pairs that prediction will meet.
        terms += _find(self.term_tagger, tokens, lesson.layout)
        opinions += self._find_opinions(tokens, lesson.layout)
        scopes = lesson.all_links if self.has_opinion_words else lesson.all_terms
        candidates = list(candidate_pairs(scopes, terms, opinions))
        if not gold and not candidates:
            return loss, {}
        hidden = self(tokens, gold + candidates)
        valid = set(gold)
        loss += functional.binary_cross_entropy_with_logits(
            self.valid(hidden[len(gold) :])[:, 0],
            hidden.new_tensor([pair in valid for pair in candidates]),
            reduction="sum",
        )
        for column, layer in ((1, self.category), (2, self.polarity)):
            known = [
                i for i, link in enumerate(lesson.links) if link[column] is not None
            ]
            targets = lesson.layout.segments.new_tensor(
                [lesson.links[i][column] for i in known]
            )
            loss += functional.cross_entropy(
                layer(hidden[known]), targets, reduction="sum"
            )
        return loss, {}
