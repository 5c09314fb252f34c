import copy
from typing import Literal, NamedTuple

import torch
from torch import Tensor
from torch.nn import functional

from .mdp import COST, ActionTree, Episode, Transitions, rewards
from .network import Labels, NamedAxes, Network
from .qnetwork import CategoryAttention, Policy
from .ranges import Evidence
from .replay import ReplayMemory

Reward = Literal["annealed", "dense", "f1"]
Decoder = Literal["policy", "threshold"]

GAMMA = 0.5
TAU = 0.02
FIRST_EPSILON, LAST_EPSILON = 0.3, 0.05
REPLAYS = 2
MAX_FADE = 0.4


class TripleTask(NamedTuple):
    scopes: Tensor  # [s, 2]
    threshold: float
    decoder: Decoder


class TripleLesson(NamedTuple):
    scopes: Tensor  # [s, 2]
    keys: list[int]  # what identifies each text in the replay memory
    mentioned: Tensor  # [s, categories]
    gold: Tensor  # [s, categories, polarities]
    complete: Tensor  # [s], whether what is not labelled is absent


class Triples(NamedTuple):
    scopes: Tensor  # [n], as is each of the others
    categories: Tensor
    polarities: Tensor
    scores: Tensor
    evidence: Evidence


def _number(names: list[str]) -> list[int]:
    numbers: dict[str, int] = {}
    return [numbers.setdefault(name, len(numbers)) for name in names]


def _cross_entropy(logits: Tensor, targets: Tensor, known: Tensor) -> Tensor:
    losses = functional.binary_cross_entropy_with_logits(
        logits, targets.float(), reduction="none"
    )
    return (losses * known).sum()


def blurred(logits: Tensor, blur: float) -> Tensor:
    """Fade each text's logits towards the batch's mean, and add noise.

    The encoder soon knows the training texts by heart, and a policy that sees only
    right answers cannot learn what to do when in doubt.
    """
    fade = blur * MAX_FADE * torch.rand_like(logits[:, :1, :1])
    return logits.lerp(logits.detach().mean(0), fade) + blur * torch.randn_like(logits)


class DQN(Network):
    def __init__(
        self,
        token_width: int,
        labels: Labels,
        *,
        width: int,
        dropout: float,
        reward: Reward,
        anneal_steps: int,
        supervised_weight: float,
        blur: float,
    ) -> None:
        super().__init__()
        self.categories = labels["categories"]
        names = [name.partition("#") for name in self.categories]
        entities = _number([entity for entity, _, _ in names])
        attributes = _number([attribute for _, _, attribute in names])
        n_polarities = len(labels["polarities"])
        self.tree = ActionTree(entities, n_polarities, labels["mixed"])
        self.reader = CategoryAttention(
            token_width, entities, attributes, n_polarities, dropout
        )
        self.policy = Policy(len(names), n_polarities, width)
        self.target = copy.deepcopy(self.policy).requires_grad_(False)
        self.memory = ReplayMemory()
        self.reward = reward
        self.anneal_steps = anneal_steps
        self.supervised_weight = supervised_weight
        self.blur = blur
        self.steps = 0

    def named_axes(self) -> NamedAxes:
        entities, _, attributes = zip(*(x.partition("#") for x in self.categories))
        return {
            "reader.weights.1": (0, list(dict.fromkeys(entities))),
            "reader.weights.2": (0, list(dict.fromkeys(attributes))),
            "reader.weights.3": (0, self.categories),
            "reader.bias": (0, self.categories),
            "policy.input": (1, self.categories),
            "policy.residual": (0, self.categories),
            "target.input": (1, self.categories),
            "target.residual": (0, self.categories),
        }

    @property
    def progress(self) -> float:
        return min(1.0, self.steps / max(1, self.anneal_steps))

    @property
    def delta(self) -> float:
        return {"annealed": 1 - self.progress, "dense": 1.0, "f1": 0.0}[self.reward]

    @property
    def epsilon(self) -> float:
        return FIRST_EPSILON + self.progress * (LAST_EPSILON - FIRST_EPSILON)

    @staticmethod
    def leaf_probs(logits: Tensor) -> Tensor:
        """p(category) · p(polarity | category). Sigmoids let two polarities hold."""
        probs = logits.sigmoid()
        return (probs[..., :1] * probs[..., 1:]).flatten(1)

    @torch.no_grad()
    def play(self, probs: Tensor, epsilon: float = 0.0) -> list[Episode]:
        def q_values(texts: Tensor, emitted: Tensor) -> Tensor:
            return self.policy(probs[texts], emitted)[0]

        return self.tree.roll_out(q_values, len(probs), epsilon)

    def predict(self, tokens: Tensor, task: TripleTask) -> Triples:
        logits, evidence = self.reader(tokens, task.scopes)
        probs = self.leaf_probs(logits)
        if task.decoder == "policy":
            # Scale the odds so that the threshold falls where the policy expects COST.
            shift = probs.new_tensor([COST, task.threshold]).logit(1e-12).diff()
            episodes = self.play((probs.logit(1e-6) - shift).sigmoid())
        else:
            margins = functional.pad(probs - task.threshold, (0, 1))
            episodes = self.tree.roll_out(lambda texts, _: margins[texts], len(probs))
        named = [(i, leaf) for i, episode in enumerate(episodes) for leaf in episode]
        scopes, leaves = task.scopes.new_tensor(named).view(-1, 2).T
        categories, polarities = torch.unravel_index(leaves, logits[0, :, 1:].shape)
        evidence = Evidence(*(part[scopes, categories] for part in evidence))
        return Triples(scopes, categories, polarities, probs[scopes, leaves], evidence)

    def loss(self, tokens: Tensor, lesson: TripleLesson) -> tuple[Tensor, dict]:
        if not len(lesson.scopes):
            return tokens.new_zeros(()), {}
        logits, _ = self.reader(tokens, lesson.scopes)
        judged = lesson.gold.any(-1)  # a conflict is mentioned, but not judged
        absent = ~lesson.mentioned & lesson.complete[:, None]
        supervised = _cross_entropy(
            logits[..., 0], lesson.mentioned, lesson.mentioned | absent
        ) + _cross_entropy(logits[..., 1:], lesson.gold, judged[..., None])
        # An episode can be rewarded only where every leaf is known.
        playable = (judged | absent).all(-1)
        if not playable.any():
            return self.supervised_weight * supervised, {}
        td, corrected, episode_reward = self._q_learning(
            self.leaf_probs(blurred(logits[playable], self.blur)),
            lesson.gold[playable].flatten(1),
            [key for key, plays in zip(lesson.keys, playable.tolist()) if plays],
        )
        loss = (td + self.supervised_weight * corrected) * playable.sum()
        metrics = {"td_loss": td.item(), "episode_reward": episode_reward}
        return loss + self.supervised_weight * supervised, metrics

    def _q_learning(
        self, probs: Tensor, gold: Tensor, keys: list[int]
    ) -> tuple[Tensor, Tensor, float]:
        """Play each text once, and learn from that and from its stored episodes.

        Returns the mean TD loss, the mean cross-entropy of the corrected logits and
        the mean reward of the new episodes.
        """
        played = list(enumerate(self.play(probs, self.epsilon)))
        stored = [
            (text, episode)
            for text, key in enumerate(keys)
            for episode in self.memory.sample(key, REPLAYS)
        ]
        for text, episode in played:
            self.memory.add(keys[text], episode)
        steps = Transitions.replay(played + stored, self.tree)
        probs, gold = probs[steps.texts], gold[steps.texts]

        reward = rewards(steps.before, steps.after, gold, self.delta)
        with torch.no_grad():
            # Double Q-learning: the policy picks, and the target network values.
            next_q, _ = self.policy(probs, steps.after)
            picked = self.tree.choose(next_q, self.tree.legal(steps.after))
            future = self.target(probs, steps.after)[0].gather(1, picked[:, None])
            target = reward + GAMMA * future[:, 0] * (steps.actions != self.tree.stop)
        q, logits = self.policy(probs, steps.before)
        td = functional.huber_loss(q.gather(1, steps.actions[:, None])[:, 0], target)

        open_leaves = self.tree.legal(steps.before)[:, :-1]
        corrected = _cross_entropy(logits, gold, open_leaves) / len(logits)
        n_new_steps = sum(len(episode) + 1 for _, episode in played)
        return td, corrected, reward[:n_new_steps].sum().item() / len(played)

    @torch.no_grad()
    def after_step(self) -> None:
        self.steps += 1
        for slow, fast in zip(self.target.parameters(), self.policy.parameters()):
            slow.lerp_(fast, TAU)
