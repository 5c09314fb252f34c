"""Read back what `spacy-absa analyze` wrote."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

from ..data.labels import located
from ..data.lines import sound_rows
from ..data.tables import FORMATS, read_json_lines, read_table
from ..records import FORMAT_VERSION, LABEL_KEYS, Record, check_version
from .flat import COLUMNS, read_flat

PARTS = "part-*.jsonl"
UNFINISHED = ".partial"


def read_results(path: Path) -> Iterator[Record]:
    """One record for each review, from JSON Lines, CSV, Parquet or a folder.

    CSV and Parquet hold no evidence, and give only the lists that have an item.
    """
    if path.is_dir():
        if UNFINISHED in (path.suffix, path.parent.suffix):
            raise ValueError(
                f"{path} is from a run that did not finish. "
                "Complete it with `spacy-absa analyze ... --resume`."
            )
        parts = sorted(path.glob(PARTS))
        if not parts:
            raise ValueError(f"{path} holds no results: there is no {PARTS} in it.")
        for part in parts:
            yield from read_results(part)
    elif (kind := FORMATS.get(path.suffix.lower())) == "jsonl":
        for number, record, _ in sound_rows(path, read_json_lines(path)):
            with located(f"{path}, line {number}"):
                _check(record)
            yield record
    else:
        table = read_table(path, expect=COLUMNS)
        for record in read_flat(table, escaped=kind != "parquet"):
            with located(f"{path}, id {record['id']}"):
                _check(record)
            yield record


def _check(record: Record) -> None:
    check_version(record.get("version", FORMAT_VERSION), "The record")
    if not any(key in record for key in (*LABEL_KEYS, "error")):
        raise ValueError(
            "The record has no results. Run `spacy-absa analyze` on the file first."
        )
    if not isinstance(record.get("text"), str):
        raise ValueError("The record has no text.")
    if not isinstance(record.get("meta", {}), dict):
        raise ValueError("`meta` must be an object.")
    for key in LABEL_KEYS:
        items = record.get(key, [])
        if not isinstance(items, list) or not all(
            _is_item(item, key, len(record["text"])) for item in items
        ):
            raise ValueError(
                f"`{key}` must list items with a polarity, and with offsets that lie "
                "inside the text."
            )


def _is_item(item: Any, key: str, length: int) -> bool:
    if not isinstance(item, dict) or "polarity" not in item:
        return False
    labels = (item.get(name) for name in ("polarity", "entity", "attribute"))
    evidence = item.get("evidence", [])
    if not isinstance(evidence, list):
        return False
    spans = [item[name] for name in ("term", "opinion") if item.get(name) is not None]
    if key == "terms" or "start" in item:
        spans.append(item)
    return all(label is None or type(label) is str for label in labels) and all(
        isinstance(span, dict)
        and type(span.get("start")) is type(span.get("end")) is int
        and 0 <= span["start"] <= span["end"] <= length
        for span in spans + evidence
    )
