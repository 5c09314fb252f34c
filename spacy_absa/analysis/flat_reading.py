"""Results from a table with one row for each finding, as `flat.py` writes it."""

import re
from collections.abc import Iterator
from typing import Any

from ..data.tables.formulas import unescape
from ..data.tables.rows import Table
from ..records import FORMAT_VERSION, Item, Record, category_fields
from .flat import COLUMNS, KINDS, META
from .passages import SOURCE_COLUMN

_KEYS = {kind: key for key, kind in KINDS.items()}
_ENTITY_AND_ATTRIBUTE = re.compile(r"[^#]*[^#\s]#[^#\s][^#]*")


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
