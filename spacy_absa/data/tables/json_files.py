"""Rows from JSON Lines, and from the list in a JSON document."""

import json
import re
from collections.abc import Collection, Iterable, Iterator
from decimal import Decimal
from typing import Any

import ijson

from ...limits import MAX_COLUMNS, MAX_NESTING, MAX_RECORD_BYTES
from .lines import TOO_LARGE, TextFile
from .rows import Row, column_key

TOO_DEEP = f"The record is nested deeper than the limit of {MAX_NESTING} levels."

_SURROGATE = re.compile("[\ud800-\udfff]")
_DEPTH_CHANGE = {"start_map": 1, "start_array": 1, "end_map": -1, "end_array": -1}
# The faster C parser garbles the character after a cut-off emoji.
_parser = ijson.get_backend("python")

# A value's dotted place, in which `item` stands for a list's items; its kind; itself.
Event = tuple[str, str, Any]


def mend(text: str) -> str:
    """Half of a cut-off emoji becomes U+FFFD, which leaves offsets as they are."""
    return _SURROGATE.sub("\ufffd", text)


def json_rows(lines: Iterable[str | None]) -> Iterator[Row]:
    for number, line in enumerate(lines, 1):
        if line is None:
            yield Row(number, {}, TOO_LARGE)
        elif not line.isspace():
            try:
                yield Row(number, _parse_object(line))
            except ValueError as error:
                yield Row(number, {}, str(error))


def is_json_lines(sample: Iterable[str | None], *, lone_line: bool) -> bool:
    """A document can have whole objects on some lines too, but not on its first.

    One object on one line could be either, so `lone_line` is the answer for that.
    """
    lines = [line for line in sample if line is None or line.strip()]
    sound = [not row.error for row in json_rows(lines)]
    if not lines or (lines[0] or "").lstrip().startswith("["):
        return False
    if len(lines) == 1:
        return lone_line and sound[0]
    return sound[0] or 2 * sum(sound) >= len(sound)


def document_rows(
    file: TextFile, expect: Collection[str], key: str | None = None
) -> Iterator[Row]:
    """Stream the list at the top or under `key`, or else the one that has the records.

    Objects that hold no such list are themselves the records.
    """
    place = _find_records(file, expect, key)
    for number, item in enumerate(ijson.items(_events(file, place), place), 1):
        if isinstance(item, list):
            yield Row(number, {}, "The item is a list, and not an object or a text.")
        else:
            yield Row(number, item if isinstance(item, dict) else {"text": item})


def _find_records(file: TextFile, expect: Collection[str], key: str | None) -> str:
    expected = {column_key(name) for name in expect}
    lists: dict[str, bool] = {}  # Whether their items have an expected name.
    inside = None
    for place, event, value in _events(file):
        if inside is None and event == "start_array":
            if not place and key is None:
                return "item"
            inside = place
        elif inside is None:
            if event == "string" and key is None and column_key(place) in expected:
                return ""
        elif place == inside:
            inside = None
        elif event == "map_key":
            lists[inside] = lists.get(inside) or column_key(value) in expected
        elif inside == key or column_key(inside) in expected:
            lists[inside] = True
        if len(lists) > MAX_COLUMNS:
            raise ValueError(f"{file.name} has more than {MAX_COLUMNS:,} lists.")
    if key is None and not lists:
        return ""
    likely = [name for name in lists if lists[name]] or list(lists)
    chosen = likely if key is None else [name for name in lists if name == key]
    if len(chosen) != 1:
        raise ValueError(
            f"It is not clear which list in {file.name} to read. Its lists are "
            f"{', '.join(map(repr, list(lists)[:20])) or 'none'}. "
            "Choose one (`analyze` has --sheet)."
        )
    return f"{chosen[0]}.item"


def _events(file: TextFile, records: str | None = None) -> Iterator[Event]:
    """The limit on size applies to each of the `records`, or else to each value."""
    size = depth = 0

    def blocks() -> Iterator[bytes]:
        nonlocal size
        with file.open() as text:
            while block := text.read(min(2**16, MAX_RECORD_BYTES)).encode():
                if size > MAX_RECORD_BYTES:
                    raise ValueError(f"{file.name}: {TOO_LARGE}")
                size += len(block)
                # ijson empties its buffer only where a block ends between values.
                end = block.rfind(b"}") + 1
                yield from filter(None, (block[:end], block[end:]))

    inner = f"{records}." if records else ""
    source = ijson.from_iter(blocks())
    try:
        for place, event, value in _parser.parse(source, multiple_values=True):
            if (depth := depth + _DEPTH_CHANGE.get(event, 0)) > MAX_NESTING:
                raise ValueError(f"{file.name}: {TOO_DEEP}")
            is_within_record = place.startswith(inner) and depth > 0
            if records is None or not (is_within_record or event == "map_key"):
                size = 0
            yield place, event, _plain(value)
    except (ijson.JSONError, json.JSONDecodeError) as error:
        raise ValueError(f"{file.name} is not valid JSON: {error}.") from None


def _plain(value: Any) -> Any:
    if isinstance(value, str):
        return mend(value)
    if isinstance(value, Decimal):
        return float(value)
    return _parse_int(str(value)) if type(value) is int else value


def _parse_int(digits: str) -> int | str:
    # An id too long for 64 bits keeps its digits, and can still be written out.
    if len(digits) > 20:
        return digits
    return value if -(2**63) <= (value := int(digits)) < 2**64 else digits


_decode = json.JSONDecoder(parse_int=_parse_int, strict=False).decode


def _parse_object(line: str) -> dict[str, Any]:
    try:
        value = _decode(line)
    except RecursionError:
        raise ValueError(TOO_DEEP) from None
    except json.JSONDecodeError as error:
        raise ValueError(
            f"The line is not valid JSON ({error.msg}: character {error.pos + 1}). "
            "Put one whole object on each line."
        ) from None
    if not isinstance(value, dict):
        raise ValueError("The line is not a JSON object. Put one object on each line.")
    if line.count("{") + line.count("[") > MAX_NESTING and _depth(value) > MAX_NESTING:
        raise ValueError(TOO_DEEP)
    if "\\ud" in line or "\\uD" in line:
        return _decode(mend(json.dumps(value, ensure_ascii=False)))
    return value


def _depth(value: dict[str, Any]) -> int:
    depth = 0
    level: list[Any] = [value]
    while level:
        depth += 1
        level = [
            child
            for parent in level
            for child in (parent.values() if isinstance(parent, dict) else parent)
            if isinstance(child, (dict, list))
        ]
    return depth
