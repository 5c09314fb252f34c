"""The decision process of "A reinforcement learning paradigm for Vietnamese
aspect-based sentiment analysis": its actions, mask and rewards.

A leaf is one (entity, attribute, polarity). Action `n_leaves` is "stop".
"""

from collections.abc import Callable
from typing import NamedTuple

import torch
from torch import Tensor, nn
from torch.nn import functional

# The price of naming a triple. A leaf is worth it above this probability.
COST = 0.4

Episode = tuple[int, ...]


class ActionTree(nn.Module):
    """continue or stop -> entity -> attribute -> polarity."""

    branches: Tensor

    def __init__(self, entities: list[int], n_polarities: int, mixed: bool) -> None:
        """`entities` has each category's entity. With `mixed`, one category may be
        named with several polarities."""
        super().__init__()
        self.n_polarities = n_polarities
        self.n_leaves = self.stop = len(entities) * n_polarities
        self.mixed = mixed
        leaves = torch.arange(self.n_leaves)
        categories = leaves // n_polarities
        levels = [0 * leaves, torch.tensor(entities)[categories], categories, leaves]
        # [level, action]: the branch that each action lies on.
        branches = functional.pad(torch.stack(levels), (0, 1), value=self.stop)
        self.register_buffer("branches", branches, persistent=False)

    def legal(self, emitted: Tensor) -> Tensor:
        """emitted [b, leaves] -> legal actions [b, leaves + 1]."""
        if not self.mixed:
            named = emitted.unflatten(1, (-1, self.n_polarities)).any(-1)
            emitted = named.repeat_interleave(self.n_polarities, dim=1)
        return functional.pad(~emitted, (0, 1), value=True)

    def choose(self, q: Tensor, legal: Tensor, epsilon: float = 0.0) -> Tensor:
        """Walk from the root to a leaf or to "stop", ε-greedily at each level.

        A branch is worth its best legal leaf, so a greedy walk is one argmax.
        """
        for branch in self.branches if epsilon else ():
            # One random number for each branch makes the branches equally likely.
            lottery = torch.rand_like(q)[:, branch]
            explore = torch.rand_like(q[:, :1]) < epsilon
            picked = self.choose(torch.where(explore, lottery, q), legal)
            legal = legal & (branch == branch[picked, None])
        return q.masked_fill(~legal, -torch.inf).argmax(-1)

    def roll_out(
        self,
        q_values: Callable[[Tensor, Tensor], Tensor],
        n_texts: int,
        epsilon: float = 0.0,
    ) -> list[Episode]:
        """One episode for each text, all in step. `q_values(texts, emitted)`."""
        episodes: list[Episode] = [()] * n_texts
        texts = torch.arange(n_texts, device=self.branches.device)
        emitted = texts.new_zeros(n_texts, self.n_leaves, dtype=torch.bool)
        while len(texts):
            q = q_values(texts, emitted)
            actions = self.choose(q, self.legal(emitted), epsilon)
            going = actions != self.stop
            texts, actions = texts[going], actions[going]
            emitted = emitted[going].scatter(1, actions[:, None], True)
            for text, action in zip(texts.tolist(), actions.tolist()):
                episodes[text] += (action,)
        return episodes


class Transitions(NamedTuple):
    texts: Tensor  # [t]
    before: Tensor  # [t, leaves], the triples named so far
    actions: Tensor  # [t]
    after: Tensor  # [t, leaves]

    @classmethod
    def replay(
        cls, episodes: list[tuple[int, Episode]], tree: ActionTree
    ) -> "Transitions":
        """Every step of some (text, episode) pairs, the final "stop" included."""
        texts = [text for text, episode in episodes for _ in range(len(episode) + 1)]
        actions = [a for _, episode in episodes for a in (*episode, tree.stop)]
        taken = functional.one_hot(tree.branches.new_tensor(actions), tree.stop + 1)
        leaves = taken[:, :-1]
        lengths = [len(episode) + 1 for _, episode in episodes]
        after = torch.cat([steps.cumsum(0) for steps in leaves.split(lengths)])
        return cls(
            taken.new_tensor(texts), after > leaves, taken.argmax(1), after.bool()
        )


def rewards(before: Tensor, after: Tensor, gold: Tensor, delta: float) -> Tensor:
    """δ · dense reward + (1 − δ) · F1 reward, for steps given as [t, leaves].

    The changes in F1 add up to the paper's final F1. They are scaled by the number
    of gold triples, which brings them to the dense reward's size.
    """
    n_gold = gold.sum(-1)

    def f1(emitted: Tensor) -> Tensor:
        return 2 * (emitted & gold).sum(-1) / (emitted.sum(-1) + n_gold).clamp(min=1)

    named = after & ~before
    dense = (named & gold).sum(-1) - COST * named.sum(-1)
    # While nothing is right, F1 stays 0 and would make wrong triples free.
    gain = torch.where(f1(after) > 0, (f1(after) - f1(before)) * n_gold, dense)
    return delta * dense + (1 - delta) * gain
