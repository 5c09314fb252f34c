import random

import pytest
import torch

from spacy_absa.nn.dqn import DQN, TAU, TripleLesson, TripleTask, blurred

LABELS = {"categories": ["A#X", "A#Y", "B"], "polarities": ["-", "+"], "mixed": True}
# Four one-token texts: no triple, one, two, and both polarities of one category.
GOLD = [set(), {(0, 1)}, {(1, 0), (2, 1)}, {(2, 0), (2, 1)}]
TOKENS = 3 * torch.eye(4)
SCOPES = torch.tensor([(i, i + 1) for i in range(4)])


def make_dqn(labels=LABELS, reward="annealed"):
    torch.manual_seed(0)
    random.seed(0)
    return DQN(
        4,
        labels,
        width=16,
        dropout=0,
        reward=reward,
        anneal_steps=400,
        supervised_weight=0,
        blur=0,
    )


def predict(dqn, threshold=0.4):
    found = dqn.predict(TOKENS, TripleTask(SCOPES, threshold, "policy"))
    rows = torch.stack(found[:3], 1).tolist()
    return [{(c, p) for scope, c, p in rows if scope == i} for i in range(4)]


@pytest.mark.parametrize("reward", ["annealed", "dense", "f1"])
def test_learns_a_toy_mdp_from_td_loss_alone(reward):
    dqn = make_dqn(reward=reward)
    gold = torch.tensor(
        [[[(c, p) in own for p in range(2)] for c in range(3)] for own in GOLD]
    )
    lesson = TripleLesson(SCOPES, [0, 1, 2, 3], gold.any(-1), gold, torch.ones(4) > 0)
    optimizer = torch.optim.Adam(dqn.parameters(), lr=0.005)
    assert predict(dqn) != GOLD
    for _ in range(600):
        loss, metrics = dqn.loss(TOKENS, lesson)
        assert loss.item() == pytest.approx(4 * metrics["td_loss"])
        optimizer.zero_grad()
        loss.backward()
        optimizer.step()
        dqn.after_step()
    assert predict(dqn) == GOLD


@pytest.mark.parametrize("seed", range(5))
def test_a_hopeful_value_buys_no_unlikely_triple(seed):
    dqn = make_dqn()
    dqn.policy.values.data[1] = 1.0
    torch.manual_seed(seed)
    probs = torch.rand(50, 6)
    likely = [set(row.nonzero()[:, 0].tolist()) for row in probs > 0.4]
    assert [set(episode) for episode in dqn.play(probs)] == likely


def test_blur_fades_towards_the_batch_and_adds_noise():
    torch.manual_seed(0)
    logits = torch.tensor([10.0, -10.0]).repeat(5000).view(-1, 1, 1)
    assert torch.equal(blurred(logits, 0), logits)
    sure = blurred(logits, 1)[::2]
    assert sure.mean().item() == pytest.approx(8, abs=0.1)
    assert sure.var().item() == pytest.approx(1 + 4**2 / 12, abs=0.15)


def test_schedules_and_soft_target():
    dqn = make_dqn()
    assert (dqn.delta, dqn.epsilon) == (1.0, 0.3)
    dqn.policy.values.data += 1
    dqn.after_step()
    assert dqn.target.values.unique().item() == pytest.approx(TAU)
    dqn.steps = 1000
    assert (dqn.delta, dqn.epsilon) == (0.0, pytest.approx(0.05))


def test_new_labels_leave_the_old_ones_logits_alone():
    old = make_dqn()
    more = {"categories": [*LABELS["categories"], "C#X"], "polarities": ["-", "+", "0"]}
    new = make_dqn(LABELS | more)
    new.inherit(old)
    torch.testing.assert_close(
        new.reader(TOKENS, SCOPES)[0][:, :3, :3], old.reader(TOKENS, SCOPES)[0]
    )
