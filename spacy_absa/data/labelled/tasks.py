"""What annotation tools have in common: named spans, relations and choices."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from reprlib import repr as short
from typing import Any, NamedTuple

from ...records import Item
from .gathering import Gatherer
from .labels import Notes, make_span, read_offset, read_polarity

_POLARITY = (
    r"(?:(?:very|somewhat|slightly|strongly)[ _-])?"
    r"(?:pos(?:itive)?|neg(?:ative)?|neu(?:tral)?|conflict|mixed)"
)
_SEPARATOR = r"[\s:_#/|,(-]"
_NAME_FORMS = [
    re.compile(form, re.IGNORECASE | re.DOTALL)
    for form in (
        rf"(?P<polarity>{_POLARITY})(?P<category>)",
        rf"(?P<category>.+?) ?{_SEPARATOR} ?(?P<polarity>{_POLARITY})\)?",
        rf"(?P<polarity>{_POLARITY}) ?{_SEPARATOR} ?(?P<category>.+)",
    )
]
_TERM_ROLE = re.compile(r"aspect|(?:aspect[ _-]?)?term|target", re.IGNORECASE)
_OPINION_ROLE = re.compile(r"opinion(?:[ _-]?(?:term|words?))?", re.IGNORECASE)


class Verdict(NamedTuple):
    """What a label's name says. Either part may be empty."""

    category: str
    polarity: str


@dataclass
class Task:
    """One annotated text, not yet checked.

    `spans` have `start`, `end`, `names` and perhaps `text`. A relation has the keys of
    two spans, and its own names. `choices` and `topics` label the whole text.
    """

    text: Any
    spans: dict[Any, Item] = field(default_factory=dict)
    relations: list[tuple[Any, Any, list[str]]] = field(default_factory=list)
    choices: list[str] = field(default_factory=list)
    topics: list[str] = field(default_factory=list)
    known_topics: list[str] = field(default_factory=list)
    complete: bool = True


def split_name(name: str) -> Verdict:
    """From `positive`, `food: positive`, `POS-food`, `food` and the like."""
    if not isinstance(name, str):
        raise ValueError(f"the label {short(name)} is not a name. Export the names.")
    for form in _NAME_FORMS:
        if match := form.fullmatch(name.strip()):
            polarity = read_polarity(re.sub("[_-]", " ", match["polarity"]))
            return Verdict(match["category"].strip(), polarity)
    return Verdict(name.strip(), "")


def add_task(gatherer: Gatherer, task: Task, notes: Notes) -> None:
    text = task.text
    gatherer.add_text(text, complete=task.complete)
    for term, opinion, names in _links(task):
        sides = {"term": _span(text, term), "opinion": _span(text, opinion)}
        for category, polarity in _verdicts(names):
            gatherer.add_link(text, polarity, **sides, category=category)
    for category, polarity in _verdicts(task.choices) if task.choices else ():
        if category:
            gatherer.add_link(text, polarity, category=category)
        else:
            notes["polarities of a whole text with no category, ignored"] += 1
    for topic in filter(None, task.known_topics):
        gatherer.add_topic(text, topic, None)
    for topic, polarity in map(split_name, task.topics):
        gatherer.add_topic(text, topic, polarity)


def _links(task: Task) -> Iterator[tuple[Item | None, Item | None, list[str]]]:
    """Each term with its opinion words, and the names that judge them."""
    alone = dict(task.spans)
    for one, other, names in task.relations:
        if one not in task.spans or other not in task.spans:
            raise ValueError("a relation ends at something that is no labelled span.")
        opinion, term = sorted((task.spans[one], task.spans[other]), key=_termness)
        if _termness(term) == _termness(opinion):
            raise ValueError(
                "a relation must join a term to its opinion words. "
                "Label one of its spans `aspect` or `opinion`."
            )
        # A relation's name may say no more than that there is one.
        judging = [name for name in names if split_name(name).polarity]
        yield term, opinion, term["names"] + opinion["names"] + judging
        alone.pop(one, None)
        alone.pop(other, None)
    for span in alone.values():
        if _termness(span) < 0:
            yield None, span, span["names"]
        else:
            yield span, None, span["names"]


def _termness(span: Item) -> int:
    """1 if its names call it a term, -1 if opinion words, and otherwise 0."""
    names = [split_name(name).category for name in span["names"]]
    is_term = any(map(_TERM_ROLE.fullmatch, names))
    return is_term - any(map(_OPINION_ROLE.fullmatch, names))


def _span(text: str, span: Item | None) -> Item | None:
    if span is None:
        return None
    start, end = read_offset(span["start"]), read_offset(span["end"])
    words = span.get("text")
    return make_span(text, start, end, words if isinstance(words, str) else None)


def _verdicts(names: list[str]) -> list[Verdict]:
    """A category that comes with no polarity takes the one that comes alone."""
    verdicts = list(_without_roles(map(split_name, names)))
    alone = {v.polarity for v in verdicts if v.polarity and not v.category}
    unjudged = [v.category for v in verdicts if v.category and not v.polarity]
    if unjudged and len(alone) == 1:
        judged = [v for v in verdicts if v.category and v.polarity]
        return judged + [Verdict(name, *alone) for name in unjudged]
    if unjudged or not any(v.polarity for v in verdicts):
        raise ValueError(
            f"the labels {short(names)} do not give one polarity. Use names such as "
            "`positive`, or `food: negative` for a category."
        )
    return [verdict for verdict in verdicts if verdict.polarity]


def _without_roles(verdicts: Iterable[Verdict]) -> Iterator[Verdict]:
    for category, polarity in verdicts:
        is_role = _TERM_ROLE.fullmatch(category) or _OPINION_ROLE.fullmatch(category)
        yield Verdict("" if is_role else category, polarity)
