"""The size of an OpenDocument spreadsheet, in which a cell can stand for millions."""

from pathlib import Path
from xml.etree.ElementTree import Element
from zipfile import ZipFile

from defusedxml.ElementTree import iterparse

_TABLE = "{urn:oasis:names:tc:opendocument:xmlns:table:1.0}"
_SPACES = "{urn:oasis:names:tc:opendocument:xmlns:text:1.0}c"
_BYTES_PER_CELL = 4


def check_expanded_size(path: Path, limit: int) -> None:
    """calamine holds every repeat, and every empty cell between filled ones."""
    size = rows = height = width = 0
    with ZipFile(path) as archive, archive.open("content.xml") as content:
        for _, element in iterparse(content):
            if element.tag == f"{_TABLE}table-row":
                repeats = _repeats(element, "rows")
                rows += repeats
                reach, characters = _measure(element)
                if reach:
                    height, width = rows, max(width, reach)
                size += repeats * characters
                element.clear()
            elif element.tag == f"{_TABLE}table":
                size += height * width * _BYTES_PER_CELL
                rows = height = width = 0
    if size > limit:
        raise ValueError("it has too many repeated or empty cells for its size")


def _measure(row: Element) -> tuple[int, int]:
    """How far a row's filled cells reach, and the characters in them."""
    columns = reach = characters = 0
    for cell in row:
        repeats = _repeats(cell, "columns")
        columns += repeats
        values = [value for key, value in cell.items() if "value" in key]
        if values or len(cell):
            spaces = sum(abs(int(part.get(_SPACES, 0))) for part in cell.iter())
            length = sum(map(len, [*cell.itertext(), *values])) + spaces
            reach, characters = columns, characters + repeats * length
    return reach, characters


def _repeats(element: Element, what: str) -> int:
    return abs(int(element.get(f"{_TABLE}number-{what}-repeated", 1)))
