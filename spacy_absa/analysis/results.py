"""Read back what `spacy-absa analyze` wrote."""

from collections.abc import Iterator
from itertools import islice
from pathlib import Path
from typing import Any

from ..data.labelled.labels import located
from ..data.tables.lines import sound_rows
from ..data.tables.reading import kind_of, read_json_lines, read_table
from ..records import FORMAT_VERSION, LABEL_KEYS, Record, check_version
from .flat import COLUMNS
from .flat_reading import read_flat
from .writers import SHEET

PARTS = "part-*.jsonl"
UNFINISHED = ".partial"
JOB = "job.json"


def read_results(path: str | Path) -> Iterator[Record]:
    """One record for each review, from any output of `analyze`.

    Tables hold no evidence, and give only the lists that have an item.
    """
    path = Path(path)
    work = Path(f"{path.absolute()}{UNFINISHED}")
    if (work / JOB).exists():
        state = "is from an earlier run" if path.exists() else "is not written yet"
        raise ValueError(
            f"{path} {state}: the last run did not finish. Complete that with "
            f"`spacy-absa analyze ... --resume`, or give it up by deleting {work}."
        )
    yield from _read(path)


def is_result(path: Path) -> bool:
    """Whether `analyze` wrote this. What cannot be read raises ValueError."""
    if path.is_dir():
        parts = list(path.iterdir())
        return all(part.match(PARTS) for part in parts) and all(map(is_result, parts))
    if kind_of(path) == "jsonl":
        keys = {"version", "id", "text", "meta", "error"}
        return all(keys <= row.cells.keys() for row in islice(read_json_lines(path), 1))
    return set(COLUMNS) <= set(read_table(path, expect=COLUMNS).columns)


def _read(path: Path) -> Iterator[Record]:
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
            yield from _read(part)
    elif (kind := kind_of(path)) in ("jsonl", "json"):
        for number, record, _ in sound_rows(path, read_json_lines(path)):
            with located(f"{path}, line {number}"):
                _check(record)
            yield record
    else:
        table = read_table(path, expect=COLUMNS)
        # A CSV result keeps its apostrophes when it is saved as a workbook.
        is_exact = kind == "parquet" or table.sheet == SHEET
        for record in read_flat(table, escaped=not is_exact):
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
