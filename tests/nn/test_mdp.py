from collections import Counter

import pytest
import torch
from hypothesis import given, settings
from hypothesis import strategies as st

from spacy_absa.nn.mdp import COST, ActionTree, Transitions, rewards
from spacy_absa.nn.replay import ReplayMemory


def make_tree(mixed=True):
    """Entity 0 has two attributes and entity 1 has one, each with two polarities."""
    return ActionTree([0, 0, 1], 2, mixed)


def leaves(*indices):
    return torch.tensor([[i in indices for i in range(6)]])


def episode_rewards(episode, gold, delta):
    steps = Transitions.replay([(0, tuple(episode))], make_tree())
    return rewards(steps.before, steps.after, leaves(*gold), delta).tolist()


@pytest.mark.parametrize(("mixed", "blocked"), [(True, [2]), (False, [2, 3])])
def test_mask(mixed, blocked):
    legal = make_tree(mixed).legal(leaves(2))[0]
    assert (~legal).nonzero()[:, 0].tolist() == blocked


def test_exploration_is_uniform_at_each_level_of_the_tree():
    torch.manual_seed(0)
    tree, n = make_tree(), 8000
    legal = tree.legal(leaves(0).expand(n, -1))
    counts = Counter(tree.choose(torch.zeros(n, 7), legal, epsilon=1.0).tolist())
    expected = {1: 1 / 8, 2: 1 / 16, 3: 1 / 16, 4: 1 / 8, 5: 1 / 8, tree.stop: 1 / 2}
    assert {a: count / n for a, count in counts.items()} == pytest.approx(
        expected, abs=0.02
    )


def test_greedy_rollout_takes_the_best_legal_leaves_and_may_stop_first():
    q = torch.tensor([[1.0, 2, -1, -1, 3, -1, 0], [-1, -1, -1, -1, -1, -1, 0]])
    assert make_tree(True).roll_out(lambda i, _: q[i], 2) == [(4, 1, 0), ()]
    assert make_tree(False).roll_out(lambda i, _: q[i], 2) == [(4, 1), ()]


def test_dense_reward():
    assert episode_rewards([1, 2], [1], 1.0) == pytest.approx([1 - COST, -COST, 0])


@settings(derandomize=True, deadline=None)
@given(
    st.lists(st.integers(0, 5), unique=True),
    st.sets(st.integers(0, 5)),
    st.floats(0, 1),
)
def test_only_right_triples_are_rewarded_at_every_delta(episode, gold, delta):
    *named, stop = episode_rewards(episode, gold, delta)
    assert stop == 0
    assert all(r > 0 if leaf in gold else r < 0 for leaf, r in zip(episode, named))


def test_f1_rewards_add_up_to_the_final_f1():
    precision, recall = 2 / 4, 2 / 3
    f1 = 2 * precision * recall / (precision + recall)
    assert sum(episode_rewards([0, 5, 1, 4], [0, 1, 2], 0.0)) == pytest.approx(3 * f1)


def test_replay_memory_keeps_the_latest_episodes_of_the_latest_texts():
    memory = ReplayMemory(per_text=2, max_texts=2)
    for key, episode in [(1, (1,)), (2, (2,)), (1, (3,)), (1, (4,)), (3, ())]:
        memory.add(key, episode)
    assert sorted(memory.sample(1, 5)) == [(3,), (4,)]
    assert memory.sample(2, 5) == []
