"""Results as a table with one row for each finding, and back again."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from typing import Any

import orjson

from ..data.nested import flatten
from ..data.rows import column_key
from ..data.tables import Table
from ..limits import MAX_COLUMNS
from ..records import FORMAT_VERSION, Item, Record, category_fields, category_name
from .formulas import unescape
from .passages import SOURCE_COLUMN, SOURCE_COLUMNS

KINDS = {
    "terms": "term",
    "triples": "triple",
    "categories": "category",
    "opinions": "opinion",
}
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
_KEYS = {kind: key for key, kind in KINDS.items()}
_ENTITY_AND_ATTRIBUTE = re.compile(r"[^#]*[^#\s]#[^#\s][^#]*")

Records = Callable[[], Iterable[Record]]


def meta_column(name: str) -> str:
    clashes = column_key(name) in _RESERVED or name.startswith(META) or not name.strip()
    return META + name if clashes else name


def _kind(value: Any) -> str:
    if type(value) is int and abs(value) > 2**53:
        return "long" if abs(value) < 2**63 else "str"
    return type(value).__name__


def _arrow_type(kinds: set[str]) -> str:
    """The type that holds every value exactly."""
    kinds = kinds - {"NoneType"}
    for name, holds in (
        ("bool", {"bool"}),
        ("int64", {"int", "long"}),
        ("double", {"int", "float"}),
    ):
        if kinds and kinds <= holds:
            return name
    return "string"


def flat_table(records: Records) -> tuple[dict[str, str], Iterator[list[Any]]]:
    """The columns with their Arrow types, and the rows. It reads `records` twice."""
    has_sources = False
    id_kinds: set[str] = set()
    meta_kinds: dict[str, set[str]] = defaultdict(set)
    for record in records():
        id_kinds.add(_kind(record["id"]))
        has_sources |= SOURCE_COLUMNS in record
        for name, value in flatten(record["meta"]).items():
            meta_kinds[name].add(_kind(value))
    if len(meta_kinds) > MAX_COLUMNS:
        raise ValueError(
            f"The input has more than {MAX_COLUMNS:,} different keys, too many for "
            "the columns of a table. Write JSON Lines instead."
        )
    id_type = _arrow_type(id_kinds)
    types = {name: _arrow_type(kinds) for name, kinds in meta_kinds.items()}

    def rows() -> Iterator[list[Any]]:
        for number, record in enumerate(records(), 1):
            before = [number, _cast(record["id"], id_type), record["text"]]
            meta = flatten(record["meta"])
            after = [record["error"]]
            after += [_cast(meta.get(name), type_) for name, type_ in types.items()]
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


def _cast(value: Any, arrow_type: str) -> Any:
    if arrow_type != "string" or value is None or type(value) is str:
        return value
    return orjson.dumps(value).decode()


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


def read_flat(table: Table, *, escaped: bool) -> Iterator[Record]:
    """Gather each review's rows, wherever sorting in a spreadsheet has left them."""
    names = {name: table.find(name) for name in COLUMNS}
    if missing := [name for name, column in names.items() if column is None]:
        raise ValueError(
            f"{table.name} is not a result of `spacy-absa analyze`: "
            f"it lacks the columns {', '.join(missing)}."
        )
    records: dict[Any, Record] = {}
    for number, cells, error in table:
        if escaped:
            cells = {unescape(name): unescape(cell) for name, cell in cells.items()}
        row = {name: cells.pop(column or "") for name, column in names.items()}
        row[SOURCE_COLUMN] = cells.pop(SOURCE_COLUMN, None)
        try:
            if error:
                raise ValueError(error)
            _add_row(records, row, cells)
        except (ValueError, TypeError, OverflowError) as cause:
            raise ValueError(f"{table.name}, row {number}: {cause}") from None
    return iter(records.values())


def _add_row(records: dict[Any, Record], row: Item, meta: dict[str, Any]) -> None:
    record = records.setdefault(
        int(_number(row["row"])),
        {"version": FORMAT_VERSION, "id": row["id"], "text": "", "meta": {}},
    )
    record["error"] = row["error"] or None
    if row["text"] not in (None, ""):
        record["text"] = str(row["text"])
    for column, value in meta.items():
        if record["meta"].get(name := column.removeprefix(META)) in (None, ""):
            record["meta"][name] = value
    if not row["kind"]:
        return
    if row["kind"] not in _KEYS:
        raise ValueError(f"The kind {row['kind']!r} is not one of {', '.join(_KEYS)}.")
    span = _span(row["term"], row["start"], row["end"])
    item = _category(row["kind"], str(row["category"] or ""))
    if row["kind"] == "opinion":
        item["term"] = span
        item["opinion"] = _span(
            row["opinion"], row["opinion_start"], row["opinion_end"]
        )
    else:
        item.update(span or {})
    item["polarity"] = row["polarity"]
    if row["score"] not in (None, ""):
        item["score"] = _number(row["score"])
    if row[SOURCE_COLUMN]:
        item[SOURCE_COLUMN] = row[SOURCE_COLUMN]
    record.setdefault(_KEYS[row["kind"]], []).append(item)


def _category(kind: str, name: str) -> Item:
    if kind == "term":
        return {}
    if kind == "category" and not _ENTITY_AND_ATTRIBUTE.fullmatch(name):
        return {"entity": name, "attribute": None}  # A topic, such as "C#".
    return category_fields(name)


def _number(cell: Any) -> float:
    """Saved again, a file may have `4.0` for an offset and `0,5` for a score."""
    try:
        return float(str(cell).replace(",", "."))
    except ValueError:
        raise ValueError(f"{cell!r} stands where a number should be.") from None


def _span(text: Any, start: Any, end: Any) -> Item | None:
    if start in (None, ""):
        return None
    span = {"start": int(_number(start)), "end": int(_number(end))}
    return span if text in (None, "") else {**span, "text": str(text)}
