"""One pass over results, noting which reviews blame or praise what."""

import unicodedata
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from functools import lru_cache
from reprlib import repr as short
from typing import Any

import inflection

from ...data.rows import column_key, is_blank
from ...records import Item, Record, category_name, offsets
from .dates import without_time
from .quotes import Mark, Quote, excerpt
from .sides import SIDES, Sides

# The lists that each kind of topic is counted from: the first that the results have.
SOURCES = {
    "categories": ("triples", "categories", "opinions"),
    "terms": ("terms", "opinions"),
}
KINDS = tuple(SOURCES)
QUOTES = 5
QUOTED_GROUPS = 20
EVIDENCE = 3
MAX_NAME = 60
LISTED_ERRORS = 10
# Inflecting is slow, so only terms that might be English plurals are tried.
PLURAL_ENDINGS = ("s", "men", "children", "people", "mice")


@dataclass(slots=True)
class Stance:
    """The complaints, or the praise, about one topic. Reviews are given by number."""

    reviews: set[int] = field(default_factory=set)
    reasons: dict[str, list[int]] = field(default_factory=dict)
    # The best few of each group, so that a small branch is heard too.
    quotes: dict[str, list[Quote]] = field(default_factory=dict)

    def absorb(self, other: "Stance") -> None:
        self.reviews |= other.reviews
        for reason, reviews in other.reasons.items():
            self.reasons.setdefault(reason, []).extend(reviews)
        for group, quotes in other.quotes.items():
            self.quotes.setdefault(group, []).extend(quotes)


@dataclass(slots=True, eq=False)
class Topic:
    """A category, or a term in all its spellings."""

    kind: str
    spellings: dict[str, int] = field(default_factory=dict)
    stances: dict[str, Stance] = field(default_factory=lambda: defaultdict(Stance))

    def absorb(self, other: "Topic") -> None:
        self.spellings |= other.spellings
        for side, stance in other.stances.items():
            self.stances[side].absorb(stance)


class Tally:
    """Counts for a report. `groups`, `dates` and `ids` have one entry a review."""

    def __init__(
        self, records: Iterable[Record], sides: Sides, by: str | None, date: str | None
    ) -> None:
        self.sides, self.by, self.date = sides, by, date
        self.topics: dict[str, dict[str, Topic]] = {kind: {} for kind in KINDS}
        self._sources = {kind: keys[-1] for kind, keys in SOURCES.items()}
        self.groups: list[str] = []
        self.group_spellings: dict[str, Counter[str]] = defaultdict(Counter)
        self.dates: list[str] = []
        self.ids: list[str] = []
        self.columns: set[str] = set()
        self.empty = self.failed = 0
        self.errors: list[tuple[str, str]] = []
        for number, record in enumerate(records, 1):
            self._add(record, str(record.get("id", number))[: MAX_NAME + 1])
        _merge_plurals(self.topics["terms"])
        self.reviews: dict[str, set[int]] = {side: set() for side in SIDES}
        for topics in self.topics.values():
            for topic in topics.values():
                for side, stance in topic.stances.items():
                    self.reviews[side] |= stance.reviews

    def _add(self, record: Record, row_id: str) -> None:
        cells = {"id": row_id, **(record.get("meta") or {})}
        self.columns.update(cells)
        if record.get("error"):
            self.failed += 1
            if len(self.errors) < LISTED_ERRORS:
                self.errors.append((row_id, str(record["error"])))
        elif is_blank(record.get("text")):
            self.empty += 1
        else:
            group = _group_name(_cell(cells, self.by))
            self.group_spellings[fold(group)][group] += 1
            self.groups.append(fold(group))
            self.dates.append(without_time(_cell(cells, self.date)))
            self.ids.append(row_id)
            self._add_findings(record)

    def _add_findings(self, record: Record) -> None:
        text, review = record["text"], len(self.ids) - 1
        opinions: dict[tuple, list[Item]] = defaultdict(list)
        for opinion in record.get("opinions") or ():
            term = opinion.get("term")
            for side in self.sides[opinion["polarity"]]:
                opinions[fold(_category(opinion)), side].append(opinion)
                opinions[term and offsets(term), side].append(opinion)
        # The surest mention comes first, and is the one quoted.
        findings = sorted(self._findings(record), key=lambda found: -_score(found[-1]))
        for kind, name, link, item in findings:
            for side in self.sides[item["polarity"]]:
                topic = self.topics[kind].get(fold(name))
                if topic is None:
                    topic = self.topics[kind][fold(name)] = Topic(kind)
                topic.spellings[name] = topic.spellings.get(name, 0) + 1
                stance = topic.stances[side]
                # Popped, so that a category in many sentences reads them only once.
                linked = opinions.pop((link, side), [])
                for words in filter(None, (o.get("opinion") for o in linked)):
                    reason = _words(record, words).lower()
                    stance.reasons.setdefault(reason, []).append(review)
                if review not in stance.reviews:
                    stance.reviews.add(review)
                    self._offer_quote(stance, text, kind, item, linked)

    def _findings(self, record: Record) -> Iterator[tuple[str, str, Any, Item]]:
        """Kind, name, what an opinion about it would refer to, and the item itself."""
        for item in self._items("terms", record):
            span = item if self._sources["terms"] == "terms" else item.get("term")
            if span and (name := _words(record, span)):
                yield "terms", name, offsets(span), {**item, **span}
        for item in self._items("categories", record):
            if name := _category(item):
                yield "categories", name, fold(name), item

    def _items(self, kind: str, record: Record) -> list[Item]:
        # CSV results omit empty lists, so the best source may first appear late.
        key = next(k for k in SOURCES[kind] if k in record or k == self._sources[kind])
        if key != self._sources[kind]:
            self._sources[kind] = key
            self.topics[kind].clear()
        return record.get(key, [])

    def _offer_quote(
        self, stance: Stance, text: str, kind: str, item: Item, linked: list[Item]
    ) -> None:
        group, score = self.groups[-1], _score(item)
        if group not in stance.quotes and len(stance.quotes) >= QUOTED_GROUPS:
            group = ""
        kept = stance.quotes.setdefault(group, [])
        if len(kept) == QUOTES and score <= kept[-1].score:
            return
        in_sentence = kind == "categories" and item.get("start") is not None
        start, end = offsets(item) if in_sentence else (0, len(text))
        marks = [mark for mark in _marks(kind, item, linked) if start <= mark[0] < end]
        quote = Quote(score, len(self.ids) - 1, *excerpt(text, (start, end), marks))
        if not any(quote.repeats(other) for other in kept):
            kept[:] = sorted([*kept, quote], key=lambda q: -q.score)[:QUOTES]


def _marks(kind: str, item: Item, linked: list[Item]) -> Iterator[Mark]:
    if kind == "terms":
        yield (*offsets(item), "term")
    for opinion in linked:
        if kind != "terms" and opinion.get("term"):
            yield (*offsets(opinion["term"]), "term")
        if opinion.get("opinion"):
            yield (*offsets(opinion["opinion"]), "evidence")
    evidence = sorted(item.get("evidence") or (), key=lambda e: -_score(e, "weight"))
    for span in evidence[:EVIDENCE]:
        yield (*offsets(span), "evidence")


def _score(item: Item, key: str = "score") -> float:
    # Scores only choose what to quote, and gold or corrected items have none.
    value = item.get(key)
    return value if isinstance(value, int | float) else 0.0


def _words(record: Record, span: Item) -> str:
    words = record["text"][span["start"] : span["end"]]
    if span.get("text", words) != words and _tidy(str(span["text"])) != _tidy(words):
        raise ValueError(
            f"The text of review {record.get('id')} has changed since it was analysed: "
            f"{short(words)} stands where {short(span['text'])} was found. "
            "Run `spacy-absa analyze` again."
        )
    return _tidy(words)


def _category(item: Item) -> str:
    return "#".join(map(_tidy, (category_name(item) or "").split("#")))


@lru_cache(maxsize=2**16)
def _tidy(name: str) -> str:
    return " ".join(unicodedata.normalize("NFC", name).split())


@lru_cache(maxsize=2**16)
def fold(name: str) -> str:
    """What the spellings of a name share. Accents stay: they tell words apart."""
    return unicodedata.normalize("NFKC", name).casefold().replace("’", "'")


def _group_name(value: Any) -> str:
    if isinstance(value, float) and value.is_integer():
        value = int(value)
    return "" if is_blank(value) else _tidy(str(value))


def _cell(cells: dict[str, Any], column: str | None) -> Any:
    if column is None or column in cells:
        return cells.get(column or "")
    wanted = column_key(column)
    return next((v for name, v in cells.items() if column_key(name) == wanted), None)


def _merge_plurals(terms: dict[str, Topic]) -> None:
    """Count `pizzas` under `pizza`, only where both occur.

    Inflection rules misfire (olives, olife), but rarely onto another real term.
    """
    for plural in [name for name in terms if name.endswith(PLURAL_ENDINGS)]:
        stems = (plural[:-1], plural[:-2])
        regular = (s for s in stems if s in terms and inflection.pluralize(s) == plural)
        singular = next(regular, None) or inflection.singularize(plural)
        if singular != plural and singular in terms:
            terms[singular].absorb(terms.pop(plural))
