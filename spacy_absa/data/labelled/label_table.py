"""A user's table with one row for each label."""

import math
import re
from itertools import chain
from pathlib import Path
from reprlib import repr as short
from typing import Any, Unpack

from ...records import Item
from ..tables.formulas import unescape
from ..tables.reading import Row, Table, TableOptions, kind_of, read_table
from .gathering import Gatherer
from .labels import (
    LabelledFile,
    Problems,
    cuts_word,
    find_span,
    make_span,
    read_polarity,
    whole_words,
)
from .utf16 import to_code_points

Cells = dict[str, str]

COLUMNS = {
    "text": ("text", "sentence", "review", "review text", "comment"),
    "polarity": ("polarity", "sentiment", "label"),
    "term": ("term", "aspect term", "target", "span", "aspect"),
    "term_start": ("term start", "start", "from"),
    "term_end": ("term end", "end", "to"),
    "ordinal": ("ordinal",),
    "topic": ("topic",),
    "category": ("category", "aspect category"),
    "entity": ("entity",),
    "attribute": ("attribute",),
    "opinion": ("opinion", "opinion words", "opinion term"),
    "opinion_start": ("opinion start",),
    "opinion_end": ("opinion end",),
}
# How R, pandas and people write an empty cell.
_GAPS = {"NA", "N/A", "n/a", "NaN", "NULL"}
_SIDES = ("term", "opinion")
# The polarity of a topic that its text does not speak of.
NOT_MENTIONED = "not mentioned"


def read_label_table(path: Path, **options: Unpack[TableOptions]) -> LabelledFile:
    table = read_table(path, expect=list(chain(*COLUMNS.values())), **options)
    columns = _find_columns(table)
    # In a CSV file, `sample` puts an apostrophe before what looks like a formula.
    is_escaped = kind_of(path, options.get("format")) == "csv"
    rows = [(row, _cells(row, columns, is_escaped)) for row in table]
    signed = any(cells["polarity"] == "-1" for _, cells in rows)
    result, gatherer = LabelledFile(), Gatherer()
    spans = [{side: _given_span(cells, side) for side in _SIDES} for _, cells in rows]
    to_code_points(
        [(cells["text"], list(own.values())) for (_, cells), own in zip(rows, spans)],
        result.notes,
    )
    with Problems(path) as problems:
        for (row, cells), own in zip(rows, spans):
            with problems.at(f"row {row.number}"):
                if row.error:
                    raise ValueError(row.error)
                if any(cell.strip() for cell in cells.values()):
                    _add_row(gatherer, cells, own, signed)
    result.records = gatherer.records(result.notes)
    return result


def _find_columns(table: Table) -> dict[str, str | None]:
    if table.find("row") and table.find("kind") and table.find("score"):
        # Its offsets mark a term in some rows and a sentence in others.
        raise ValueError(
            f"{table.name} is a table written by `analyze`. To train on corrected "
            "results, run `analyze` with a .jsonl output and correct that."
        )
    columns = {key: table.find(*names) for key, names in COLUMNS.items()}
    subjects = ("term", "term_start", "topic", "category", "entity")
    about = any(columns[key] for key in subjects)
    if not (columns["text"] and columns["polarity"] and about):
        raise ValueError(
            f"{table.name} is in no labelled format that can be read. A table needs "
            "the columns text, polarity, and term, topic or category. "
            f"It has: {', '.join(map(short, table.columns[:20]))}."
        )
    return columns


def _cells(row: Row, columns: dict[str, str | None], is_escaped: bool) -> Cells:
    cells = {key: _string(row.cells.get(name or "")) for key, name in columns.items()}
    if is_escaped:
        cells = {key: unescape(cell) for key, cell in cells.items()}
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


def _add_row(
    gatherer: Gatherer, cells: Cells, given: dict[str, Item], signed: bool
) -> None:
    text, topic = cells["text"], cells["topic"]
    gatherer.add_text(text)
    term = _span(text, given["term"], "term", cells["ordinal"])
    opinion = _span(text, given["opinion"], "opinion")
    category = cells["category"] or cells["entity"]
    if cells["attribute"] and "#" not in category:
        category += f"#{cells['attribute']}"
    is_link = bool(term or opinion or category)
    if not (is_link or topic):
        if cells["polarity"].lower() not in ("", NOT_MENTIONED):
            raise ValueError(
                "the polarity is about nothing. Add a term, a topic or a category."
            )
        return
    polarity = read_polarity(cells["polarity"], signed=signed)
    if is_link:
        if topic and polarity == NOT_MENTIONED:
            raise ValueError(f"only a topic on its own can be {NOT_MENTIONED!r}.")
        gatherer.add_link(text, polarity, term=term, opinion=opinion, category=category)
    if topic:
        gatherer.add_topic(text, topic, None if polarity == NOT_MENTIONED else polarity)


def _given_span(cells: Cells, side: str) -> Item:
    """The words and offsets of a row's term or opinion, still unchecked."""
    words = cells[side]
    start, end = (_number(cells[f"{side}_{edge}"]) for edge in ("start", "end"))
    if isinstance(start, int) and end == "" and words:
        end = start + len(words)
    return {"start": start, "end": end, "text": words}


def _number(cell: str) -> int | str:
    """The whole number in a cell, or else the cell."""
    match = re.fullmatch(r"(\d{1,9})(?:[.,]00?)?", cell)
    return int(match[1]) if match else cell


def _span(text: str, given: Item, side: str, ordinal: str = "") -> Item | None:
    start, end, words = given["start"], given["end"], given["text"]
    for offset in (start, end):
        if isinstance(offset, str) and offset:
            raise ValueError(f"the offset {short(offset)} is not a whole number.")
    if start == end == "":
        if words and ordinal:
            return _nth_span(text, words, ordinal)
        return find_span(text, words) if words else None
    if "" in (start, end):
        raise ValueError(f"the {side} has only one offset. Give both or neither.")
    return make_span(text, start, end, words or None)


def _nth_span(text: str, words: str, cell: str) -> Item:
    """SetFit counts exact matches from 0, and those inside other words too."""
    ordinal = _number(cell)
    if isinstance(ordinal, str):
        raise ValueError(f"the ordinal {short(cell)} is not a whole number.")
    starts = [m.start() for m in re.finditer(f"(?={re.escape(words)})", text)]
    exact = [(start, start + len(words)) for start in starts[ordinal : ordinal + 1]]
    clean = [span for span in exact if not any(cuts_word(text, i) for i in span)]
    # Whoever gives 0 for "price of rice" has counted whole words.
    spans = clean or whole_words(text, words)[ordinal : ordinal + 1] or exact
    if not spans:
        raise ValueError(
            f"the ordinal is {ordinal}, but {short(words)} is in the text "
            f"{len(starts)} times. Count from 0."
        )
    return make_span(text, *spans[0])
