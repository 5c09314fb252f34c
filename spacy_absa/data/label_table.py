"""A user's table with one row for each label."""

import math
import re
from collections import defaultdict
from itertools import chain
from pathlib import Path
from reprlib import repr as short
from typing import Any

from ..records import Item, Record
from .labels import (
    LabelledFile,
    Notes,
    check_text,
    find_span,
    linked_record,
    make_span,
    read_category,
    read_polarity,
)
from .spacing import respace
from .tables import Row, Table, read_table

Cells = dict[str, str]

COLUMNS = {
    "text": ("text", "sentence", "review", "review text", "comment"),
    "polarity": ("polarity", "sentiment", "label"),
    "term": ("term", "aspect term", "target", "span", "aspect"),
    "term_start": ("term start", "start", "from"),
    "term_end": ("term end", "end", "to"),
    "category": ("category", "aspect category"),
    "entity": ("entity",),
    "attribute": ("attribute",),
    "opinion": ("opinion", "opinion words", "opinion term"),
    "opinion_start": ("opinion start",),
    "opinion_end": ("opinion end",),
}
# How R, pandas and people write an empty cell.
_GAPS = {"NA", "N/A", "n/a", "NaN", "NULL"}
_MAX_PROBLEMS = 20


def read_label_table(path: Path) -> LabelledFile:
    table = read_table(path, expect=list(chain(*COLUMNS.values())))
    columns = _find_columns(table)
    rows = [(row, _cells(row, columns)) for row in table]
    signed = any(cells["polarity"] == "-1" for _, cells in rows)
    result = LabelledFile()
    texts: dict[str, str] = {}
    links: dict[str, list[Item]] = defaultdict(list)
    spellings: dict[str, str] = {}
    problems = []
    for row, cells in rows:
        try:
            if row.error:
                raise ValueError(row.error)
            if any(cell.strip() for cell in cells.values()):
                # A stray space must not part a row from the others of its text.
                own = check_text(cells["text"])
                text = texts.setdefault(" ".join(own.split()), own)
                links[text] += _links(cells, text, signed, spellings)
        except ValueError as error:
            problems.append(f"{path}, row {row.number}: {error}")
    if problems:
        more = len(problems) - _MAX_PROBLEMS
        problems[_MAX_PROBLEMS:] = [f"and {more:,} more rows."] if more > 0 else []
        raise ValueError("\n".join(problems))
    result.records = _records(links, result.notes)
    return result


def _find_columns(table: Table) -> dict[str, str | None]:
    if table.find("row") and table.find("kind") and table.find("score"):
        # Its offsets mark a term in some rows and a sentence in others.
        raise ValueError(
            f"{table.name} is a table written by `analyze`. To train on corrected "
            "results, run `analyze` with a .jsonl output and correct that."
        )
    columns = {key: table.find(*names) for key, names in COLUMNS.items()}
    about = any(columns[key] for key in ("term", "term_start", "category", "entity"))
    if not (columns["text"] and columns["polarity"] and about):
        raise ValueError(
            f"{table.name} is in no labelled format that can be read. A table needs "
            "the columns text, polarity, and term or category. "
            f"It has: {', '.join(map(short, table.columns[:20]))}."
        )
    return columns


def _cells(row: Row, columns: dict[str, str | None]) -> Cells:
    cells = {key: _string(row.cells.get(name or "")) for key, name in columns.items()}
    text = cells.pop("text")
    # SemEval's implicit target, whose offsets mean nothing.
    if cells["term"] == "NULL":
        cells |= {"term": "", "term_start": "", "term_end": ""}
    gaps = _GAPS.difference(text.split())
    labels = {k: "" if v.strip() in gaps else v.strip() for k, v in cells.items()}
    return {"text": text, **labels}


def _string(value: Any) -> str:
    if isinstance(value, float) and math.isnan(value):
        return ""
    if isinstance(value, float) and value.is_integer():
        return str(int(value))
    return "" if value is None else str(value)


def _links(
    cells: Cells, text: str, signed: bool, spellings: dict[str, str]
) -> list[Item]:
    """The row's label, placed in `text`, or none if the row has only a text."""
    if not any(cell for key, cell in cells.items() if key != "text"):
        return []
    spans = {key: _span(cells, key) for key in ("term", "opinion")}
    if text != cells["text"]:
        spans = {k: s and respace(s, cells["text"], text) for k, s in spans.items()}
    link = spans | _category(cells, spellings)
    if not any(link.values()):
        raise ValueError("the polarity is about nothing. Add a term or a category.")
    return [link | {"polarity": read_polarity(cells["polarity"], signed=signed)}]


def _span(cells: Cells, key: str) -> Item | None:
    words = cells[key]
    start, end = (_offset(cells[f"{key}_{edge}"]) for edge in ("start", "end"))
    if not (words or start or end):
        return None
    if start is None and end is None:
        return find_span(cells["text"], words)
    if start is None or (end is None and not words):
        raise ValueError(f"the {key} has only one offset. Give both or neither.")
    end = start + len(words) if end is None else end
    return make_span(cells["text"], start, end, words or None)


def _offset(cell: str) -> int | None:
    if not cell:
        return None
    if match := re.fullmatch(r"(\d{1,9})(?:[.,]00?)?", cell):
        return int(match[1])
    raise ValueError(f"the offset {short(cell)} is not a whole number.")


def _category(cells: Cells, spellings: dict[str, str]) -> Item:
    """`Food` and `food ` are one name, spelt as it first was."""
    name = cells["category"] or cells["entity"]
    if cells["attribute"] and "#" not in name:
        name += f"#{cells['attribute']}"
    fields = read_category(name)
    return {
        key: part and spellings.setdefault(part.casefold(), part)
        for key, part in fields.items()
    }


def _records(links: dict[str, list[Item]], notes: Notes) -> list[Record]:
    """A column that is filled anywhere counts as labelled for every text."""
    every = list(chain(*links.values()))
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
    records = []
    for text, found in links.items():
        record = linked_record(text, found, keys, notes)
        if has_pairs and not all(link["entity"] for link in found):
            record["partial"] = ["triples"]
            notes["texts that have a label with no category"] += 1
        records.append(record)
    return records
