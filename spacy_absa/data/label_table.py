"""A user's table with one row for each label."""

import re
from collections import defaultdict
from itertools import chain
from pathlib import Path
from reprlib import repr as short
from typing import Any

from ..records import Item, Record, category_fields
from .labels import (
    LabelledFile,
    Notes,
    check_text,
    find_span,
    linked_record,
    located,
    make_span,
    read_polarity,
)
from .tables import Table, read_table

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
_MAX_PROBLEMS = 20


def read_label_table(path: Path) -> LabelledFile:
    table = read_table(path, expect=list(chain(*COLUMNS.values())))
    columns = _find_columns(table)
    rows = [
        (row, {key: _string(row.cells.get(name)) for key, name in columns.items()})
        for row in table
    ]
    signed = any(cells["polarity"].strip() == "-1" for _, cells in rows)
    result = LabelledFile()
    links: dict[str, list[Item]] = defaultdict(list)
    spellings: dict[str, str] = {}
    problems = []
    for row, cells in rows:
        try:
            if row.error:
                raise ValueError(row.error)
            found = _links(cells, signed, spellings)
        except ValueError as error:
            problems.append(f"{path}, row {row.number}: {error}")
        else:
            if cells["text"].strip():
                links[cells["text"]] += found
    if problems:
        more = len(problems) - _MAX_PROBLEMS
        problems[_MAX_PROBLEMS:] = [f"and {more:,} more rows."] if more > 0 else []
        raise ValueError("\n".join(problems))
    with located(str(path)):
        result.records = _records(links, result.notes)
    return result


def _find_columns(table: Table) -> dict[str, str | None]:
    columns = {key: table.find(*names) for key, names in COLUMNS.items()}
    about = any(columns[key] for key in ("term", "term_start", "category", "entity"))
    if not (columns["text"] and columns["polarity"] and about):
        raise ValueError(
            f"{table.name} is in no labelled format that can be read. A table needs "
            "the columns text, polarity, and term or category. "
            f"It has: {', '.join(map(short, table.columns[:20]))}."
        )
    return columns


def _string(value: Any) -> str:
    if isinstance(value, float) and (value != value or value.is_integer()):
        value = int(value) if value == value else None  # pandas saves gaps as NaN.
    return "" if value is None else str(value)


def _links(cells: Cells, signed: bool, spellings: dict[str, str]) -> list[Item]:
    """The row's label, or none for a row that says that its text has nothing."""
    if not any(cell.strip() for key, cell in cells.items() if key != "text"):
        return []
    check_text(cells["text"])
    link = {
        "term": _span(cells, "term"),
        "opinion": _span(cells, "opinion"),
        **_category(cells, spellings),
    }
    if not any(link.values()):
        raise ValueError("the polarity is about nothing. Add a term or a category.")
    return [link | {"polarity": read_polarity(cells["polarity"], signed=signed)}]


def _span(cells: Cells, key: str) -> Item | None:
    words = cells[key].strip()
    start, end = (_offset(cells[f"{key}_{edge}"]) for edge in ("start", "end"))
    # The benchmarks' way to write an implicit term.
    if words == "NULL" or not (words or start or end):
        return None
    if start is None and end is None:
        return find_span(cells["text"], words)
    if start is None or (end is None and not words):
        raise ValueError(f"the {key} has only one offset. Give both or neither.")
    end = start + len(words) if end is None else end
    return make_span(cells["text"], start, end, words or None)


def _offset(cell: str) -> int | None:
    if not cell.strip():
        return None
    if match := re.fullmatch(r"(\d{1,9})(?:[.,]00?)?", cell.strip()):
        return int(match[1])
    raise ValueError(f"the offset {short(cell)} is not a whole number.")


def _category(cells: Cells, spellings: dict[str, str]) -> Item:
    """`Food` and `food ` are one name, spelt as it first was."""
    name = cells["category"].strip() or f"{cells['entity']}#{cells['attribute']}"
    parts = [" ".join(part.split()) for part in name.split("#", 1)]
    if any(parts) and not parts[0]:
        raise ValueError("the category has an attribute and no entity. Add one.")
    spelt = (spellings.setdefault(part.casefold(), part) for part in parts)
    return category_fields("#".join(spelt))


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
