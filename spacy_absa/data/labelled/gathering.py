"""Records from labels that come one at a time, from rows or an annotation tool."""

from collections import defaultdict
from dataclasses import dataclass, field

from ...limits import MAX_TOPICS
from ...records import Item, Record, category_name
from .labels import (
    Notes,
    check_text,
    distinct,
    linked_record,
    read_category,
    read_topic,
)
from .spacing import respace


@dataclass
class _Labels:
    links: list[Item] = field(default_factory=list)
    topics: list[Item] = field(default_factory=list)
    complete: bool = False


class Gatherer:
    """What is labelled for any text counts as labelled for every text."""

    def __init__(self) -> None:
        self._texts: dict[str, str] = {}
        self._labels: dict[str, _Labels] = defaultdict(_Labels)
        self._spellings: dict[str, str] = {}
        self._topics: dict[str, Item] = {}

    def add_text(self, text: str, *, complete: bool = True) -> None:
        """`complete` says that whatever the text's labels leave out is not there."""
        self._labels[self._first_form(text)].complete |= complete

    def add_link(
        self,
        text: str,
        polarity: str,
        *,
        term: Item | None = None,
        opinion: Item | None = None,
        category: str = "",
    ) -> None:
        first = self._first_form(text)
        spans = {"term": term, "opinion": opinion}
        if first != text:
            spans = {
                k: span and respace(span, text, first) for k, span in spans.items()
            }
        # `Food` and `food ` are one name, spelt as it first was.
        names = {
            key: part and self._spellings.setdefault(part.casefold(), part)
            for key, part in read_category(category).items()
        }
        self._labels[first].links.append(spans | names | {"polarity": polarity})

    def add_topic(self, text: str, name: str, polarity: str | None) -> None:
        """With no polarity, it only says that there is such a topic."""
        key = " ".join(name.casefold().split())
        if key not in self._topics and len(self._topics) == MAX_TOPICS:
            raise ValueError(f"there are over {MAX_TOPICS:,} topics. Use fewer.")
        topic = self._topics.setdefault(key, read_topic(name))
        if polarity:
            labels = self._labels[self._first_form(text)]
            labels.topics.append(topic | {"polarity": polarity})

    def records(self, notes: Notes) -> list[Record]:
        every = [link for labels in self._labels.values() for link in labels.links]
        has_words = any(link["opinion"] for link in every)
        has_pairs = any(link["term"] and link["entity"] for link in every)
        labelled = {
            "terms": any(link["term"] for link in every),
            "triples": any(link["entity"] for link in every),
            "opinions": has_words or has_pairs,
        }
        if not has_words:
            for link in every:
                del link["opinion"]
        keys = [key for key, used in labelled.items() if used]
        absent = [topic | {"polarity": None} for topic in self._topics.values()]
        records = []
        for text, labels in self._labels.items():
            record = linked_record(text, labels.links, keys, notes)
            partial = [] if labels.complete else list(keys)
            if not partial and has_pairs and not all(x["entity"] for x in labels.links):
                partial.append("triples")
                notes["texts that have a label with no category"] += 1
            if self._topics:
                # The file is silent on any other names that a pipeline may know.
                partial.append("categories")
                mentioned = set(map(category_name, labels.topics))
                record["categories"] = distinct(labels.topics) + [
                    topic for topic in absent if category_name(topic) not in mentioned
                ]
            records.append(record | {"partial": partial} if partial else record)
        return records

    def _first_form(self, text: str) -> str:
        """A stray space must not part a label from the others of its text."""
        return self._texts.setdefault(" ".join(check_text(text).split()), text)
