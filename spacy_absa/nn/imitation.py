"""A student network learns a teacher's probabilities on the cases of one lesson."""

from functools import singledispatch
from typing import Any, NamedTuple

import torch
from torch import Tensor
from torch.nn import functional

from .categories import CategoryLesson, CategoryNetwork
from .dqn import DQN, TripleLesson
from .linker import Linker, LinkLesson, candidate_pairs
from .network import Network
from .term import TermLesson, TermNetwork
from .topics import TopicNetwork

# The teacher's decisions count for this much beside its probabilities. They alone
# reach the DQN's policy.
DECISIONS_WEIGHT = 0.25


class Belief(NamedTuple):
    logits: Tensor  # [..., classes]
    weights: Tensor | float = 1.0  # [...], how much each case matters


class Consultation(NamedTuple):
    """A task that is answered with the network's beliefs."""

    lesson: Any


class Imitation(NamedTuple):
    lesson: Any
    beliefs: list[Belief]  # the teacher's


def imitation_loss(
    network: Network, tokens: Tensor, imitation: Imitation
) -> tuple[Tensor, dict[str, float]]:
    loss, metrics = network.loss(tokens, imitation.lesson)
    loss = DECISIONS_WEIGHT * loss
    own = beliefs(network, tokens, imitation.lesson)
    for (logits, _), (target, weights) in zip(own, imitation.beliefs, strict=True):
        divergences = functional.kl_div(
            logits.log_softmax(-1), target.softmax(-1), reduction="none"
        )
        loss = loss + (weights * divergences.sum(-1)).sum()
    return loss, metrics


@singledispatch
def beliefs(network: Network, tokens: Tensor, lesson: Any) -> list[Belief]:
    """Every choice that the network makes on the lesson's texts."""
    raise ValueError(f"A {type(network).__name__} cannot be distilled.")


@beliefs.register
def _terms(network: TermNetwork, tokens: Tensor, lesson: TermLesson) -> list[Belief]:
    polarities, _ = network.judge(tokens, lesson.spans, lesson.segments)
    tags = network.tagger.layers(tokens)
    return [Belief(tags), Belief(polarities, network.polarity_weight)]


@beliefs.register
def _triples(network: DQN, tokens: Tensor, lesson: TripleLesson) -> list[Belief]:
    logits, _ = network.reader(tokens, lesson.scopes)
    mentioned, polarities = logits[..., :1], logits[..., 1:]
    return [
        Belief(_binary(mentioned)),
        Belief(_binary(polarities), mentioned.sigmoid()),
    ]


@beliefs.register
def _categories(
    network: CategoryNetwork, tokens: Tensor, lesson: CategoryLesson
) -> list[Belief]:
    # Each lesson draws its own unmentioned categories, so ask about all.
    task = lesson.task._replace(asked=torch.ones_like(lesson.task.asked))
    logits, _ = network(tokens, task)
    return [
        Belief(_binary(logits[:, 0])),
        Belief(logits[:, 1:], logits[:, 0].sigmoid()),
    ]


@beliefs.register
def _topics(
    network: TopicNetwork, tokens: Tensor, lesson: CategoryLesson
) -> list[Belief]:
    mentioned, impressions, matches = network.match(tokens, lesson.task)
    judged = lesson.polarities.any(-1)
    corrections, _ = network.reason(tokens, lesson.task, matches, judged)
    # A teacher can speak of any name in the batch, and all of them cost no more.
    weights = torch.where(lesson.task.asked, 1.0, 10 / max(10, mentioned.shape[1]))
    return [
        Belief(_binary(mentioned), weights),
        Belief(impressions[judged] + corrections),
    ]


@beliefs.register
def _links(network: Linker, tokens: Tensor, lesson: LinkLesson) -> list[Belief]:
    links = [pair for pair, _, _ in lesson.links]
    pairs = candidate_pairs(
        lesson.all_terms,
        (pair.term for pair in links if pair.term),
        (pair.opinion for pair in links if pair.opinion),
    )
    hidden = network(tokens, list(pairs))
    valid = network.valid(hidden)[:, 0]
    return [
        Belief(network.term_tagger.layers(tokens)),
        Belief(network.opinion_tagger.layers(tokens)),
        Belief(_binary(valid)),
        Belief(network.category(hidden), valid.sigmoid()),
        Belief(network.polarity(hidden), valid.sigmoid()),
    ]


def _binary(logits: Tensor) -> Tensor:
    """A sigmoid as a softmax over two classes."""
    return functional.pad(logits[..., None], (0, 1))
