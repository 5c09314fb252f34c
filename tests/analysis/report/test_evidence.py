"""Planted effects must be found, and shuffled ones must not."""

import random

import pytest

from spacy_absa.analysis.report.sentences import headlines, plain

COLUMNS = {"by": "shop", "date": "day", "rating": "stars"}


def named(differences, parts):
    return {
        (d.topic.name, d.side, parts[d.part].label, d.gap > 0)
        for d in differences
        if d.topic.kind == "topics" and d.side == "complaints"
    }


@pytest.mark.parametrize("seed", range(3))
def test_planted_effects_are_found(planted, summarise, seed):
    summary = summarise(planted(800, seed), **COLUMNS)
    costs = {topic.name: cost for topic, cost in summary.costs.items()}
    assert [name for name, cost in costs.items() if cost.is_clear] == [
        "delays",
        "seats",
    ]
    for name, true in (("delays", 1.5), ("seats", 0.5), ("food", 0)):
        assert costs[name].estimate == pytest.approx(true, abs=0.15)
    changes = named(summary.changes, summary.period_parts)
    assert changes == {("seats", "complaints", "Jul 2024", True)}
    standouts = named(summary.standouts, summary.group_parts)
    assert standouts == {("bags", "complaints", "Store 10", True)}
    text = " ".join(map(plain, headlines(summary)))
    assert "Complaints about seats rose from" in text
    assert "Store 10 stands out for complaints about bags" in text


@pytest.mark.parametrize("size, is_binary", [(60, False), (300, False), (300, True)])
def test_shuffling_leaves_nothing_to_find(planted, summarise, size, is_binary):
    records, rng, alarms = planted(size), random.Random(0), 0
    columns = {key: [r["meta"][key] for r in records] for key in COLUMNS.values()}
    if is_binary:
        columns["stars"] = ["yes" if stars > 2 else "no" for stars in columns["stars"]]
    for _ in range(40):
        for key, cells in columns.items():
            for record, cell in zip(records, rng.sample(cells, size)):
                record["meta"][key] = cell
        summary = summarise(records, **COLUMNS)
        costs = [cost for cost in summary.costs.values() if cost.is_clear]
        alarms += any(
            [costs, summary.changes, summary.rating_change, summary.standouts]
        )
    assert alarms <= 4


def test_a_jump_in_the_last_period_is_found(review, summarise):
    rows = [
        review("tea", *["tea|||negative"] * (n < (12 if month == 12 else 1)), day=day)
        for month in range(1, 13)
        for day in [f"2024-{month}"]
        for n in range(18)
    ]
    assert plain(headlines(summarise(rows, date="day"))[2]) == (
        "Complaints about tea rose from 6% of reviews before Dec 2024 to 67% since "
        "(a small sample)."
    )


def test_complaints_that_always_come_together_get_no_estimate(review, summarise):
    rows = [review("a b", "a|||negative", "b|||negative", stars=1)] * 20
    rows += [review("c", "c|||negative", stars=3)] * 20 + [review("d", stars=5)] * 20
    [(topic, cost)] = summarise(rows, rating="stars").costs.items()
    assert (topic.name, cost.estimate, cost.off_average) == (
        "c",
        2,
        pytest.approx(2 / 3),
    )


def test_equal_ratings_give_no_costs(planted, summarise):
    rows = [{**record, "meta": {"stars": 5}} for record in planted(100)]
    assert summarise(rows, rating="stars").costs == {}
