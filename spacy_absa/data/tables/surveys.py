"""The further rows of headings that survey tools put below a table's first."""

from collections.abc import Sequence
from itertools import zip_longest
from typing import Any, NamedTuple

from .rows import column_key, is_blank

_ANSWER_KINDS = ("Response", "Open-Ended Response")


class Headings(NamedTuple):
    """Each column's name and question, and how many further rows those took up."""

    names: Sequence[Any]
    questions: Sequence[Any] = ()
    rows: int = 0


def read_headings(first: Sequence[Any], below: Sequence[Sequence[Any]]) -> Headings:
    second, third, *_ = *below, (), ()
    if _is_import_ids(third):
        return Headings(first, second, 2)
    if _is_import_ids(second):
        return Headings(first, (), 1)
    if _spells_out(first, second):
        return Headings(first, second, 1)
    if _is_answer_kinds(first, second):
        return Headings(_joined(first, second), (), 1)
    return Headings(first)


def _is_import_ids(row: Sequence[Any]) -> bool:
    """The third row of Qualtrics' CSV files."""
    return any(str(cell).startswith(('{"ImportId"', "{'ImportId'")) for cell in row)


def _spells_out(names: Sequence[Any], row: Sequence[Any]) -> bool:
    """Qualtrics' second row has the questions, and `Start Date` below `StartDate`."""
    pairs = ((column_key(name), column_key(cell)) for name, cell in zip(names, row))
    return any(a == b and a in ("startdate", "enddate", "responseid") for a, b in pairs)


def _is_answer_kinds(names: Sequence[Any], row: Sequence[Any]) -> bool:
    """SurveyMonkey's second row, which is empty below the respondent's details."""
    if not row or not is_blank(row[0]):
        return False
    return column_key(names[0]) == "respondentid" or "Open-Ended Response" in row


def _joined(questions: Sequence[Any], parts: Sequence[Any]) -> list[Any]:
    """A question with several parts stands above the first of them only."""
    names, current = [], None
    for question, part in zip_longest(questions, parts):
        current = current if is_blank(question) else question
        is_whole = is_blank(part) or part in _ANSWER_KINDS
        names.append(question if is_whole else f"{current} - {part}")
    return names
