"""One pass over results, noting which reviews blame or praise what."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple

from ...data.tables.nested import flatten
from ...data.tables.rows import column_key, is_blank
from ...records import Record, category_name
from ..errors import language_of
from ..passages import SOURCE_COLUMNS
from .dates import without_time
from .findings import Finding, FindingReader
from .names import MAX_NAME, clip, fold, is_scheme_name, tidy
from .sampling import Reservoir
from .sides import COMPLAINTS, PRAISE, Sides
from .synonyms import Rules, merge_terms
from .topic import CATEGORIES, KINDS, TERMS, TOPICS, Topic

# The lists that each kind is counted from: the first that the results have.
SOURCES = {
    TOPICS: ("categories",),
    CATEGORIES: ("triples", "opinions"),
    TERMS: ("terms", "opinions"),
}
MAX_HELD = 20_000
LISTED_ERRORS = 10
# Different people write the same short review, but hardly the same long one.
DISTINCTIVE_LENGTH = 60
# A reason is a slip of the model's if the other side gives it this many times as often.
LOPSIDED = 5


class Columns(NamedTuple):
    by: str | None = None
    date: str | None = None
    rating: str | None = None


class HeldReview(NamedTuple):
    """A review that can be read in the report."""

    number: int
    id: str
    text: str
    found: list[tuple[Topic, Finding]]
    # Where each column starts, if the text was joined from several.
    headings: list[tuple[int, str]]

    def findings(self) -> Iterator[tuple[Topic, Finding]]:
        return ((topic.merged_into or topic, finding) for topic, finding in self.found)


class Tally:
    """Counts for a report. `groups`, `dates` and `ratings` have one entry a review.

    `held` has every review, or a random `hold` of them if there are more.
    """

    def __init__(
        self,
        records: Iterable[Record],
        sides: Sides,
        columns: Columns,
        rules: Rules | None = None,
        hold: int = MAX_HELD,
    ) -> None:
        self.sides, self.columns = sides, columns
        self.size = self.empty = self.failed = self.repeated = 0
        self.errors: list[tuple[str, str]] = []
        self.languages: Counter[str] = Counter()
        self.column_names: set[str] = set()
        self.groups: list[str] = []
        self.group_spellings: dict[str, Counter[str]] = defaultdict(Counter)
        self.dates: list[str] = []
        self.ratings: list[str] = []
        # Its sides are the reviews that are mostly negative, and mostly positive.
        self.tone = Topic("tone", given_name="All reviews")
        self._sample: Reservoir[HeldReview] = Reservoir(hold)
        self._text_hashes: set[int] = set()
        self._sources = {kind: keys[-1] for kind, keys in SOURCES.items()}
        self._topics: dict[str, dict[str, Topic]] = {kind: {} for kind in KINDS}
        self._phrases: dict[str, Counter[str]] = defaultdict(Counter)
        self._reason_uses: Counter[tuple[str, str]] = Counter()
        for number, record in enumerate(records, 1):
            self._add(record, clip(tidy(str(record.get("id", number)))))
        self.held = sorted(self._sample.items, key=lambda review: review.number)
        self.topics = {**self._categories(), TERMS: list(self._terms(rules or {}))}

    def phrase(self, reason: str) -> str:
        return clip(self._phrases[reason].most_common(1)[0][0])

    def top_reasons(self, topic: Topic, side: str) -> list[tuple[str, int]]:
        """The keys of the reasons that take this side, with their reviews counted."""
        other = PRAISE if side == COMPLAINTS else COMPLAINTS
        uses, counts = self._reason_uses, {}
        for (taken, key), reviews in topic.reasons.items():
            if taken == side and uses[other, key] < LOPSIDED * uses[side, key]:
                count = len(set(reviews))
                opposed = len(set(topic.reasons.get((other, key), ())))
                # With no texts held, one review's own words must not get out either.
                if count >= max(opposed, 1 if self.held else 2):
                    counts[key] = count
        return sorted(counts.items(), key=lambda pair: (-pair[1], pair[0]))

    def _add(self, record: Record, row_id: str) -> None:
        cells = {"id": row_id, **flatten(record.get("meta") or {})}
        self.column_names.update(cells)
        if error := record.get("error"):
            self._add_error(row_id, str(error))
        elif is_blank(record.get("text")):
            self.empty += 1
        else:
            group = _cell_text(_cell(cells, self.columns.by))
            self.group_spellings[fold(group)][group] += 1
            self.groups.append(fold(group))
            self.dates.append(without_time(_cell(cells, self.columns.date)))
            rating = _cell_text(_cell(cells, self.columns.rating))
            self.ratings.append(fold(rating[:MAX_NAME]))
            self._note_repeat(record["text"])
            found = self._add_findings(record)
            self._sample.offer(
                HeldReview(self.size, row_id, record["text"], found, _headings(record))
            )
            self.size += 1

    def _note_repeat(self, text: str) -> None:
        if len(text) >= DISTINCTIVE_LENGTH:
            self.repeated += hash(text) in self._text_hashes
            self._text_hashes.add(hash(text))

    def _add_error(self, row_id: str, error: str) -> None:
        if language := language_of(error):
            self.languages[language] += 1
            return
        self.failed += 1
        if len(self.errors) < LISTED_ERRORS:
            self.errors.append((row_id, error))

    def _add_findings(self, record: Record) -> list[tuple[Topic, Finding]]:
        reader = FindingReader(record, self.sides)
        by_kind = {
            CATEGORIES: list(reader.categories(self._source(CATEGORIES, record))),
            TOPICS: list(reader.topics(self._source(TOPICS, record))),
            TERMS: list(reader.terms(self._source(TERMS, record))),
        }
        # A topic that nobody mentions is still the user's, and counts as zero.
        for name in filter(None, map(category_name, record.get("categories") or ())):
            self._topic(TOPICS, name)
        found = [
            (self._count(kind, finding), finding)
            for kind, findings in by_kind.items()
            for finding in findings
        ]
        # All kinds vote, which follows ratings more closely than any one of them.
        if lead := sum(1 if finding.side == PRAISE else -1 for _, finding in found):
            self.tone.reviews[PRAISE if lead > 0 else COMPLAINTS].add(self.size)
        return found

    def _source(self, kind: str, record: Record) -> str:
        # CSV results omit empty lists, so the best source may first appear late.
        key = next(k for k in SOURCES[kind] if k in record or k == self._sources[kind])
        if key != self._sources[kind]:
            self._sources[kind] = key
            self._topics[kind].clear()
        return key

    def _topic(self, kind: str, name: str) -> Topic:
        key = name if kind == TOPICS else fold(name)
        if key not in self._topics[kind]:
            self._topics[kind][key] = Topic(kind, Counter({name: 0}))
        return self._topics[kind][key]

    def _count(self, kind: str, finding: Finding) -> Topic:
        topic = self._topic(kind, finding.name)
        topic.spellings[finding.name] += 1
        topic.reviews[finding.side].add(self.size)
        for reason in finding.reasons:
            topic.reasons.setdefault((finding.side, reason.key), []).append(self.size)
            self._phrases[reason.key][reason.phrase] += 1
            self._reason_uses[finding.side, reason.key] += 1
        return topic

    def _categories(self) -> dict[str, list[Topic]]:
        """`categories` holds the user's topics, unless it repeats the triples."""
        topics, general = self._topics[TOPICS], self._topics[CATEGORIES]
        used = [name for name, topic in topics.items() if topic.on_either_side()]
        if not all(is_scheme_name(name) or fold(name) in general for name in used):
            return {TOPICS: list(topics.values()), CATEGORIES: list(general.values())}
        if used and self._sources[CATEGORIES] != "triples":
            general = {name: topics[name] for name in used}
            for topic in general.values():
                topic.kind = CATEGORIES
        return {TOPICS: [], CATEGORIES: list(general.values())}

    def _terms(self, rules: Rules) -> Iterator[Topic]:
        terms = self._topics[TERMS]
        for name, (first, *others) in merge_terms(terms, rules):
            terms[first].given_name = name
            for other in others:
                terms[first].absorb(terms[other])
            yield terms[first]


def _headings(record: Record) -> list[tuple[int, str]]:
    spans = record.get(SOURCE_COLUMNS, {}).items()
    return [(s["start"], clip(name)) for name, s in spans if s["start"] < s["end"]]


def _cell_text(value: Any) -> str:
    if isinstance(value, float) and value.is_integer():
        value = int(value)
    return "" if is_blank(value) else tidy(str(value))


def _cell(cells: dict[str, Any], column: str | None) -> Any:
    if column is None or column in cells:
        return cells.get(column or "")
    wanted = column_key(column)
    return next((v for name, v in cells.items() if column_key(name) == wanted), None)
