"""Results as a table with one row for each finding."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from typing import Any

from ..data.tables.nested import flatten
from ..data.tables.rows import column_key
from ..heads import HEADS
from ..limits import MAX_COLUMNS
from ..records import Record, category_name
from .column_types import arrow_type, cast, kind_of
from .passages import SOURCE_COLUMN, SOURCE_COLUMNS

KINDS = {head.key: head.kind for head in HEADS.values()}
# Names and Arrow types. `row` numbers the reviews, since ids may repeat.
COLUMNS = {
    "row": "int64",
    "id": "string",
    "text": "string",
    "kind": "string",
    "term": "string",
    "start": "int64",
    "end": "int64",
    "opinion": "string",
    "opinion_start": "int64",
    "opinion_end": "int64",
    "category": "string",
    "polarity": "string",
    "score": "double",
    "error": "string",
}
META = "meta."
# A longer cell is written on the review's first row only. A long text has many
# findings, so repeating it would make the file grow with the square of its length.
MAX_REPEATED = 10_000

_RESERVED = {column_key(name) for name in (*COLUMNS, SOURCE_COLUMN)}

Records = Callable[[], Iterable[Record]]


def meta_column(name: str) -> str:
    clashes = column_key(name) in _RESERVED or name.startswith(META) or not name.strip()
    return META + name if clashes else name


def flat_table(records: Records) -> tuple[dict[str, str], Iterator[list[Any]]]:
    """The columns with their Arrow types, and the rows. It reads `records` twice."""
    has_sources = False
    id_kinds: set[str] = set()
    meta_kinds: dict[str, set[str]] = defaultdict(set)
    for record in records():
        id_kinds.add(kind_of(record["id"]))
        has_sources |= SOURCE_COLUMNS in record
        for name, value in flatten(record["meta"]).items():
            meta_kinds[name].add(kind_of(value))
    if len(meta_kinds) > MAX_COLUMNS:
        raise ValueError(
            f"The input has more than {MAX_COLUMNS:,} different keys, too many for "
            "the columns of a table. Write JSON Lines instead."
        )
    id_type = arrow_type(id_kinds)
    types = {name: arrow_type(kinds) for name, kinds in meta_kinds.items()}

    def rows() -> Iterator[list[Any]]:
        for number, record in enumerate(records(), 1):
            before = [number, cast(record["id"], id_type), record["text"]]
            meta = flatten(record["meta"])
            after = [record["error"]]
            after += [cast(meta.get(name), type_) for name, type_ in types.items()]
            findings = list(_findings(record)) or [[None] * 11]
            first, *others = findings if has_sources else (f[:-1] for f in findings)
            yield before + first + after
            if others:
                before, after = _repeatable(before), _repeatable(after)
                yield from (before + finding + after for finding in others)

    meta_columns = {meta_column(name): type_ for name, type_ in types.items()}
    own = {name: type_ for name, type_ in COLUMNS.items() if name != "error"}
    own |= {"id": id_type, **({SOURCE_COLUMN: "string"} if has_sources else {})}
    return {**own, "error": COLUMNS["error"], **meta_columns}, rows()


def _repeatable(cells: list[Any]) -> list[Any]:
    return [None if type(c) is str and len(c) > MAX_REPEATED else c for c in cells]


def _findings(record: Record) -> Iterator[list[Any]]:
    for key, kind in KINDS.items():
        for item in record.get(key, ()):
            if item["polarity"] is None:
                continue  # The category is not mentioned.
            span = (item.get("term") or {}) if key == "opinions" else item
            opinion = item.get("opinion") or {}
            yield [
                kind,
                span.get("text") if key in ("terms", "opinions") else None,
                span.get("start"),
                span.get("end"),
                opinion.get("text"),
                opinion.get("start"),
                opinion.get("end"),
                category_name(item),
                item["polarity"],
                item.get("score"),
                item.get(SOURCE_COLUMN),
            ]
