"""The findings in plain words. Each number has the filter for its reviews."""

from collections.abc import Iterator
from typing import Any, NamedTuple

from .differences import Difference
from .names import counted, percent
from .sides import COMPLAINTS, PRAISE
from .summary import Summary
from .topic import Topic

SMALL = " (a small sample)"
TONES = {COMPLAINTS: "mostly negative", PRAISE: "mostly positive"}


class Link(NamedTuple):
    text: str
    filters: dict[str, Any]


class Name(str):
    """A topic or group, which a page sets in bold."""


Sentence = list[str | Link]


def plain(sentence: Sentence) -> str:
    return "".join(p.text if isinstance(p, Link) else p for p in sentence)


def headlines(summary: Summary) -> list[Sentence]:
    if not summary.lead:
        return [["No complaints or praise were found in these reviews."]]
    sentences = [_leaders(summary, COMPLAINTS)]
    if summary.ratings:
        sentences.append(_costliest(summary))
    if summary.periods:
        sentences += _main_changes(summary)
    standouts = [d for d in summary.standouts if d.side == COMPLAINTS]
    # A named complaint says more than a group's tone does.
    standouts.sort(key=lambda difference: difference.topic is summary.tally.tone)
    sentences += [standout(summary, difference) for difference in standouts[:1]]
    return [*sentences, _leaders(summary, PRAISE)]


def change(summary: Summary, difference: Difference) -> Sentence:
    topic, side, split, since, before = difference
    filters = {"topic": topic, "side": side}
    return [
        *_subject(summary, topic, side, capital=True),
        " rose from " if difference.gap > 0 else " fell from ",
        Link(percent(before.value), {**filters, "to": split - 1}),
        f" of reviews before {summary.period_parts[split].label} to ",
        Link(percent(since.value), {**filters, "from": split}),
        f" since{SMALL * difference.is_small_sample}.",
    ]


def standout(summary: Summary, difference: Difference) -> Sentence:
    topic, side, group, inside, outside = difference
    filters = {"topic": topic, "side": side}
    return [
        Name(summary.group_parts[group].label),
        " stands out for ",
        *_subject(summary, topic, side, capital=False),
        ": ",
        Link(percent(inside.value), {**filters, "group": group}),
        f" of its {counted(inside.size, 'review')}{SMALL * difference.is_small_sample}"
        f", against {percent(outside.value)} of the rest.",
    ]


def rating_change(summary: Summary) -> Sentence:
    assert summary.ratings and summary.rating_change
    scale, (split, before, since) = summary.ratings.scale, summary.rating_change
    return [
        f"The {scale.average} {'rose' if since > before else 'fell'} from ",
        Link(scale.level(before), {"to": split - 1}),
        f" before {summary.period_parts[split].label} to ",
        Link(scale.level(since), {"from": split}),
        " since.",
    ]


def _subject(summary: Summary, topic: Topic, side: str, *, capital: bool) -> Sentence:
    if topic is summary.tally.tone:
        words, name = f"{TONES[side]} reviews", []
    else:
        words = "complaints about " if side == COMPLAINTS else "praise for "
        name = [Name(topic.name)]
    return [words.capitalize() if capital else words, *name]


def _leaders(summary: Summary, side: str) -> Sentence:
    leaders = summary.whole.leaders[side]
    if not leaders:
        subject = "complaint" if side == COMPLAINTS else "kind of praise"
        if summary.ranking(side):
            return [f"No one {subject} comes up clearly more than the others."]
        return [f"No particular {subject} was found."]
    if side == PRAISE:
        opening = "The most praise goes to "
    else:
        opening = f"The main complaint{'s are' if leaders[1:] else ' is'} about "
    sentence: Sentence = [opening]
    for i, (topic, count) in enumerate(leaders):
        joint = "" if i == 0 else " and " if i == len(leaders) - 1 else ", "
        share = percent(count / summary.size) + (" of reviews" if i == 0 else "")
        link = Link(share, {"topic": topic, "side": side})
        sentence += [joint, Name(topic.name), " (", link, ")"]
    return [*sentence, "."]


def _costliest(summary: Summary) -> Sentence:
    assert summary.ratings
    topic = next((t for t, cost in summary.costs.items() if cost.is_clear), None)
    if topic is None:
        return ["No complaint clearly goes with a lower rating in these reviews."]
    scale, cost = summary.ratings.scale, summary.costs[topic]
    return [
        "The costliest complaint is about ",
        Name(topic.name),
        ". ",
        Link("Reviews that make it", {"topic": topic, "side": COMPLAINTS}),
        f"{SMALL * cost.is_small_sample} rate {scale.amount(cost.estimate)} "
        f"{scale.unit} lower, which amounts to {scale.amount(cost.off_average, 1)} "
        f"off the {scale.average}.",
    ]


def _main_changes(summary: Summary) -> Iterator[Sentence]:
    """How the whole has moved, and the complaints that rose and fell the most."""
    tone = [d for d in summary.changes if d.topic is summary.tally.tone]
    named = [d for d in summary.changes if d.topic is not summary.tally.tone]
    if summary.rating_change:
        yield rating_change(summary)
    elif tone:
        yield change(summary, tone[0])
    elif not named:
        yield ["Nothing has clearly risen or fallen over this time."]
    moves = [d for d in named if d.side == COMPLAINTS] or named
    for is_rise in (True, False):
        if largest := next((d for d in moves if (d.gap > 0) == is_rise), None):
            yield change(summary, largest)
