"""A random choice of sentences, topped up so that it covers every topic."""

from collections import Counter
from collections.abc import Iterable
from typing import NamedTuple

from ..records import Item, Record, category_name

PER_TOPIC = 5
_FOUND = 2.0  # Above any probability.


class Scheme(NamedTuple):
    """What a person chooses from. `names` are those of the results' list `key`."""

    key: str
    names: list[str]
    polarities: list[str]
    has_terms: bool

    @property
    def are_topics(self) -> bool:
        return self.key == "categories" and bool(self.names)

    @property
    def kind(self) -> str:
        """What the readers of tables and of Label Studio's exports call the names."""
        return "topic" if self.are_topics else "category"


class Suggestion(NamedTuple):
    """A sentence, and the labels that it is pre-filled with.

    `verdicts` are topics or categories, with their polarities. None is for a topic
    that the sentence was chosen for, though the pipeline did not find it there.
    """

    text: str
    terms: list[Item]
    verdicts: list[tuple[str, str | None]]

    @property
    def mentioned(self) -> set[str]:
        return {name for name, polarity in self.verdicts if polarity}


class _Candidate(NamedTuple):
    suggestion: Suggestion
    closeness: list[float]  # for each topic, `_FOUND` or how likely a mention is


def choose(results: Iterable[Record], size: int, scheme: Scheme) -> list[Suggestion]:
    """Take `size` of the results, which come in a random order.

    Later ones are read only while a topic is short of sentences. Those that have it
    then replace the last of the others, and failing them those that came closest.
    """
    topics = scheme.names if scheme.are_topics else []
    quota = max(1, min(PER_TOPIC, size // (2 * len(topics) or 1)))
    candidates = []
    missing = Counter(dict.fromkeys(topics, quota))
    for result in results:
        candidates.append(_candidate(result, topics, scheme))
        missing -= Counter(candidates[-1].suggestion.mentioned)
        if len(candidates) >= size and not missing:
            break
    chosen: set[int] = set()
    for column, topic in enumerate(topics):
        ranked = sorted((-c.closeness[column], i) for i, c in enumerate(candidates))
        for closeness, index in ranked[:quota]:
            chosen.add(index)
            if -closeness < _FOUND:
                candidates[index].suggestion.verdicts.append((topic, None))
    others = [index for index in range(len(candidates)) if index not in chosen]
    chosen.update(others[: size - len(chosen)])
    return [candidates[index].suggestion for index in sorted(chosen)]


def _candidate(result: Record, topics: list[str], scheme: Scheme) -> _Candidate:
    verdicts: list[tuple[str, str | None]] = []
    closeness = dict.fromkeys(topics, 0.0)
    for item in result.get(scheme.key, ()):
        name, polarity = category_name(item) or "", item["polarity"]
        closeness[name] = _FOUND if polarity else item["mention"]
        if polarity and (name, polarity) not in verdicts:
            verdicts.append((name, polarity))
    found = result.get("terms", ()) if scheme.has_terms else ()
    terms = [
        {k: term[k] for k in ("start", "end", "text", "polarity")} for term in found
    ]
    suggestion = Suggestion(result["text"], terms, verdicts)
    return _Candidate(suggestion, [closeness[topic] for topic in topics])
