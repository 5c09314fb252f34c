"""The formats that spread an example over several lines: VLSP and `$T$`."""

import re
from collections import defaultdict
from pathlib import Path
from reprlib import repr as short

from ...records import Item, Record
from ..tables.lines import numbered_lines
from .labels import (
    UNSPACED,
    LabelledFile,
    Notes,
    Problems,
    check_length,
    distinct,
    distinct_terms,
    linked_record,
    make_span,
    read_category,
    read_polarity,
)
from .spacing import join_characters

VLSP_ID = re.compile(r"#\d+\s*$")
PLACEHOLDER = "$T$"
_VLSP_LABEL = re.compile(r"\{([^{},]+),([^{},]+)\}")


def read_vlsp(path: Path) -> LabelledFile:
    """`#1`, a review, then `{CATEGORY, polarity}` items, if it has any."""
    result = LabelledFile(lang="vi", unit="text")
    blocks: list[tuple[int, list[str]]] = []
    for number, line in numbered_lines(path):
        if not blocks or VLSP_ID.match(line.lstrip()):
            blocks.append((number, []))
        else:
            blocks[-1][1].append(line)
    with Problems(path) as problems:
        for number, lines in blocks:
            with problems.at(f"review at line {number}"):
                result.records.append(_vlsp_record(lines, result.notes))
    return result


def _vlsp_record(lines: list[str], notes: Notes) -> Record:
    if len(lines) not in (1, 2) or _VLSP_LABEL.match(lines[0]):
        raise ValueError("expected a line of text, then a line of labels.")
    links = _vlsp_links("".join(lines[1:]))
    return linked_record(lines[0].strip(), links, ["triples"], notes)


def _vlsp_links(line: str) -> list[Item]:
    links = [
        {
            "term": None,
            **read_category(name),
            "polarity": read_polarity(value),
        }
        for name, value in _VLSP_LABEL.findall(line)
    ]
    rest = _VLSP_LABEL.sub("", line).replace(",", "")
    if rest.strip() or not all(link["entity"] for link in links):
        raise ValueError(f"expected {{CATEGORY, polarity}} items, not {short(line)}.")
    return links


def read_placeholders(path: Path) -> LabelledFile:
    """A text with `$T$` in place of a term, then the term, then its polarity."""
    lines = list(numbered_lines(path))
    examples = _examples(lines)
    signed = any(example[-1] == "-1" for _, example in examples)
    han = re.compile(rf"[\u4e00-\u9fff] ?[{UNSPACED}]")
    chinese = sum(bool(han.search(line)) for _, line in lines[::3]) > len(lines) / 6
    result = LabelledFile(lang="zh" if chinese else None)
    terms: dict[str, list[Item]] = defaultdict(list)
    with Problems(path) as problems:
        for number, example in examples:
            with problems.at(f"example at line {number}"):
                record = _fill_placeholder(example, signed)
                record = join_characters(record) if chinese else record
                terms[record["text"]] += record["terms"]
            repeats = example[0].count(PLACEHOLDER) > 1
            result.notes["examples with several $T$, labelled at the first"] += repeats
    for text, found in terms.items():
        result.notes["repeated labels, kept once"] += len(found) - len(distinct(found))
        merged = distinct_terms(found, result.notes)
        result.records.append({"text": text, "terms": merged, "partial": ["terms"]})
    return result


def _examples(lines: list[tuple[int, str]]) -> list[tuple[int, list[str]]]:
    """Each starts at a `$T$`, so that a missing line spoils only its own example."""
    examples: list[tuple[int, list[str]]] = []
    for number, line in lines:
        if PLACEHOLDER in line or not examples:
            examples.append((number, []))
        examples[-1][1].append(line.strip())
    return examples


def _fill_placeholder(example: list[str], signed: bool) -> Record:
    if [PLACEHOLDER in line for line in example] != [True, False, False]:
        raise ValueError("expected three lines: a text with $T$, a term, a polarity.")
    template, words, polarity = example
    # Check the length first: every $T$ makes another copy of the term.
    check_length(len(template) + template.count(PLACEHOLDER) * len(words))
    text = template.replace(PLACEHOLDER, words)
    start = template.index(PLACEHOLDER)
    term = make_span(text, start, start + len(words))
    term["polarity"] = read_polarity(polarity, signed=signed)
    return {"text": text, "terms": [term]}
