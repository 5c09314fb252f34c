"""Suggestions as a table with one row for each label."""

import csv
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from ..analysis.writers import excel_text
from ..data.labelled.label_table import NOT_MENTIONED
from ..data.labelled.labels import whole_words
from ..data.tables.formulas import escape
from ..records import offsets
from .choice import Scheme, Suggestion

_WIDTHS = {"text": 80, "topic": 24, "category": 28, "term": 24, "polarity": 15}


def write_csv(suggestions: list[Suggestion], scheme: Scheme, path: Path) -> None:
    # Without the byte-order mark, Excel garbles every accent.
    with path.open("w", encoding="utf-8-sig", newline="") as file:
        csv.writer(file).writerows(map(escape, r) for r in _table(suggestions, scheme))


def write_xlsx(suggestions: list[Suggestion], scheme: Scheme, path: Path) -> None:
    """Laid out for editing: wrapped texts, and lists to pick the labels from."""
    from openpyxl import Workbook
    from openpyxl.styles import Alignment
    from openpyxl.worksheet.datavalidation import DataValidation

    book = Workbook()
    sheet, lists = book.worksheets[0], book.create_sheet("choices")
    sheet.title, sheet.freeze_panes = "labels", "A2"
    wrapped = Alignment(wrap_text=True, vertical="top")
    for number, row in enumerate(_table(suggestions, scheme), 1):
        for column, value in enumerate(row, 1):
            _put(sheet.cell(number, column), value).alignment = wrapped
    choices = {
        scheme.kind: scheme.names,
        "polarity": scheme.polarities + [NOT_MENTIONED] * scheme.are_topics,
    }
    for header in sheet[1]:
        letter = header.column_letter
        sheet.column_dimensions[letter].width = _WIDTHS.get(header.value, 7)
        if names := choices.get(header.value):
            for number, name in enumerate(names, 1):
                _put(lists[f"{letter}{number}"], name)
            source = f"choices!${letter}$1:${letter}${len(names)}"
            menu = DataValidation("list", formula1=source, allow_blank=True)
            menu.add(f"{letter}2:{letter}{2**20}")
            sheet.add_data_validation(menu)
    lists.sheet_state = "hidden"
    book.save(path)


def _put(cell: Any, value: Any) -> Any:
    if isinstance(value, str):
        cell.value = excel_text(value)
        cell.data_type = "s"  # Else "=1+1" is a formula.
        cell.number_format = "@"  # And it stays text when it is edited.
    else:
        cell.value = value
    return cell


def _table(suggestions: list[Suggestion], scheme: Scheme) -> Iterator[list[Any]]:
    columns = ["text"]
    columns += [scheme.kind] if scheme.names else []
    columns += (
        ["term", "polarity", "start", "end"] if scheme.has_terms else ["polarity"]
    )
    yield columns
    for suggestion in suggestions:
        for row in list(_labels(suggestion, scheme.kind)) or [{}]:
            yield [suggestion.text, *map(row.get, columns[1:])]


def _labels(suggestion: Suggestion, kind: str) -> Iterator[dict[str, Any]]:
    for name, polarity in suggestion.verdicts:
        yield {kind: name, "polarity": polarity or NOT_MENTIONED}
    for term in suggestion.terms:
        # With no offsets, a term is corrected just by typing its words.
        is_unique = whole_words(suggestion.text, term["text"]) == [offsets(term)]
        place = {} if is_unique else {"start": term["start"], "end": term["end"]}
        yield {"term": term["text"], "polarity": term["polarity"], **place}
