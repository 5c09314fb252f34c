"""Check a record in our own format, and reduce it to its text and labels."""

from collections.abc import Callable, Iterable
from functools import partial
from pathlib import Path
from reprlib import repr as short
from typing import Any

from ...records import FORMAT_VERSION, LABEL_KEYS, Item, Record, check_version
from ..tables.rows import Row
from .labels import (
    LabelledFile,
    Notes,
    Problems,
    check_text,
    distinct,
    distinct_terms,
    find_span,
    located,
    make_span,
    read_category,
    read_offset,
    read_polarity,
    read_topic,
)
from .utf16 import to_code_points

_RECORD_KEYS = {"text", "partial", "queries", "id", "meta", "error", "version"}
_SPAN_KEYS = {"start", "end", "text"}
_CATEGORY_KEYS = {"entity", "attribute", "category"}
_PREDICTED_KEYS = {"score", "evidence", "queried", "forced", "mention"}


def read_records(path: Path, rows: Iterable[tuple[str, Record]]) -> LabelledFile:
    """Check each record. It comes with its place in the file, such as "Doc 3"."""
    result = LabelledFile()
    with Problems(path) as problems:
        for place, raw in rows:
            with problems.at(place):
                _add(result, _lower_keys(raw))
    return result


def read_json_records(path: Path, rows: list[Row], unit: str) -> LabelledFile:
    """As `read_records`, for what other programs may have written. `unit` is what
    the rows' numbers count."""
    result = LabelledFile()
    records = [_lower_keys(row.cells) for row in rows]
    to_code_points([(r.get("text"), _spans(r)) for r in records], result.notes)
    with Problems(path) as problems:
        for row, raw in zip(rows, records):
            with problems.at(f"{unit} {row.number}"):
                if row.error:
                    raise ValueError(row.error)
                _add(result, raw)
    return result


def _lower_keys(raw: Record) -> Record:
    return {str(key).strip().lower(): value for key, value in raw.items()}


def _spans(raw: Record) -> list[Item]:
    """Whatever may have offsets, in a record that has not been checked."""
    lists = [raw[key] for key in LABEL_KEYS if isinstance(raw.get(key), list)]
    items = [item for items in lists for item in items if isinstance(item, dict)]
    sides = [item.get(side) for item in items for side in ("term", "opinion")]
    return items + [side for side in sides if isinstance(side, dict)]


def _add(result: LabelledFile, raw: Record) -> None:
    # `analyze` keeps a row for each empty text and each that it could not read.
    unusable = raw.get("error") or not str(raw.get("text") or "").strip()
    if unusable and not any(raw.get(key) for key in LABEL_KEYS):
        result.notes["unlabelled rows with no text or an `error`, left out"] += 1
    else:
        result.records.append(_record(raw, result.notes))


def _record(raw: Record, notes: Notes) -> Record:
    check_version(raw.get("version", FORMAT_VERSION), "it")
    for key in sorted(raw.keys() - _RECORD_KEYS - set(LABEL_KEYS)):
        notes[f"records whose key {short(key)} was ignored"] += 1
    text = check_text(raw.get("text"))
    record: Record = {"text": text}
    for key, read_item in _ITEM_READERS.items():
        if raw.get(key) is None:
            continue
        items = []
        for number, item in enumerate(_list(raw, key), 1):
            with located(f"item {number} of `{key}`"):
                items.append(read_item(text, item))
        kept = distinct(items)
        notes["repeated labels, kept once"] += len(items) - len(kept)
        record[key] = distinct_terms(kept, notes) if key == "terms" else kept
    if raw.get("partial"):
        record["partial"] = _list(raw, "partial")
        if any(key not in LABEL_KEYS for key in record["partial"]):
            raise ValueError(f"`partial` may list only {', '.join(LABEL_KEYS)}.")
    return record


def _list(raw: Record, key: str) -> list[Any]:
    if not isinstance(raw[key], list | tuple):
        raise ValueError(f"`{key}` must be a list, not {short(raw[key])}.")
    return list(raw[key])


def _check_keys(item: Any, known: set[str]) -> None:
    if not isinstance(item, dict):
        raise ValueError(f"expected an object, not {short(item)}.")
    for key in item:
        if key not in known and key not in _PREDICTED_KEYS:
            raise ValueError(
                f"unknown key {short(key)}. Use {', '.join(sorted(known))}."
            )


def _string(item: Item, key: str) -> str | None:
    value = item.get(key)
    if value is not None and not isinstance(value, str):
        raise ValueError(f"`{key}` must be a string, not {short(value)}.")
    return check_text(value).strip() if value and value.strip() else None


def _span(text: str, item: Item) -> Item:
    start, end, words = item.get("start"), item.get("end"), _string(item, "text")
    if words and start is None and end is None:
        return find_span(text, words)
    return make_span(text, read_offset(start), read_offset(end), words)


def _category(item: Item, read_name: Callable[[str], Item], *, required: bool) -> Item:
    entity, attribute, name = (
        _string(item, key) or "" for key in ("entity", "attribute", "category")
    )
    joined = f"{entity}#{attribute}" if attribute else entity
    fields = read_name(name or joined)
    if joined and fields != read_name(joined):
        raise ValueError("`category` disagrees with `entity` and `attribute`.")
    if required and not fields["entity"]:
        raise ValueError("`entity` is missing.")
    return fields


def _sentence(text: str, item: Item) -> Item:
    placed = any(item.get(key) is not None for key in _SPAN_KEYS)
    return _span(text, item) if placed else {}


def _term(text: str, item: Any) -> Item:
    _check_keys(item, _SPAN_KEYS | {"polarity", "polarity_only"})
    term = _span(text, item) | {"polarity": read_polarity(item.get("polarity"))}
    return term | {"polarity_only": True} if item.get("polarity_only") else term


def _triple(text: str, item: Any, *, topic: bool = False) -> Item:
    _check_keys(item, _SPAN_KEYS | _CATEGORY_KEYS | {"polarity"})
    unmentioned = topic and item.get("polarity", "") is None
    polarity = None if unmentioned else read_polarity(item.get("polarity"))
    category = _category(item, read_topic if topic else read_category, required=True)
    return category | {"polarity": polarity} | _sentence(text, item)


def _opinion(text: str, item: Any) -> Item:
    _check_keys(item, _SPAN_KEYS | _CATEGORY_KEYS | {"term", "opinion", "polarity"})
    spans: Item = {"term": None}
    for key in ("term", "opinion"):
        if item.get(key) is not None:
            _check_keys(item[key], _SPAN_KEYS)
            spans[key] = _span(text, item[key])
        elif key in item:
            spans[key] = None
    polarity = read_polarity(item.get("polarity"))
    category = _category(item, read_category, required=False)
    return spans | category | {"polarity": polarity} | _sentence(text, item)


_ITEM_READERS: dict[str, Callable[[str, Any], Item]] = {
    "terms": _term,
    "triples": _triple,
    "categories": partial(_triple, topic=True),
    "opinions": _opinion,
}
