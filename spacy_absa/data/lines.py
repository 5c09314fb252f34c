"""Text files with one record a line."""

import json
import sys
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

from ..limits import MAX_NESTING, MAX_RECORD_BYTES
from .rows import Row

STDIN = Path("-")
TOO_LARGE = f"The record is larger than the limit of {MAX_RECORD_BYTES >> 20} MB."
TOO_DEEP = f"The record is nested deeper than the limit of {MAX_NESTING} levels."


def display_name(path: Path) -> str:
    return "Standard input" if path == STDIN else str(path)


def read_lines(path: Path) -> Iterator[str | None]:
    """Each line with its line end, or None for one that is past the size limit."""
    with open(
        sys.stdin.fileno() if path == STDIN else path,
        encoding="utf-8-sig",
        errors="surrogateescape",  # Fails below instead, where the line is known.
        newline="",
        closefd=path != STDIN,
    ) as file:
        lines = iter(lambda: file.readline(MAX_RECORD_BYTES + 1), "")
        for number, line in enumerate(lines, 1):
            try:
                size = len(line.encode())
            except UnicodeEncodeError:
                raise ValueError(
                    f"{display_name(path)}, line {number}: the text is not UTF-8. "
                    'Save the file as UTF-8 (in Excel, "CSV UTF-8").'
                ) from None
            yield line if size <= MAX_RECORD_BYTES else None
            while line and not line.endswith(("\n", "\r")):
                line = next(lines, "")


def sound_rows(path: Path, rows: Iterable[Row]) -> Iterator[Row]:
    """Stop at the first row that has an error."""
    for row in rows:
        if row.error:
            raise ValueError(f"{path}, line {row.number}: {row.error}")
        yield row


def numbered_lines(path: Path) -> Iterator[tuple[int, str]]:
    """The lines that are not blank, without their line ends."""
    for row in sound_rows(path, text_rows(read_lines(path))):
        if row.cells["text"].strip():
            yield row.number, row.cells["text"]


def text_rows(lines: Iterable[str | None]) -> Iterator[Row]:
    for number, line in enumerate(lines, 1):
        if line is None:
            yield Row(number, {}, TOO_LARGE)
        else:
            yield Row(number, {"text": line.rstrip("\r\n")})


def json_rows(lines: Iterable[str | None]) -> Iterator[Row]:
    for number, line in enumerate(lines, 1):
        if line is None:
            yield Row(number, {}, TOO_LARGE)
        elif not line.isspace():
            try:
                yield Row(number, _parse_object(line))
            except ValueError as error:
                yield Row(number, {}, str(error))


def _parse_int(digits: str) -> int | str:
    # An id too long for 64 bits keeps its digits, and can still be written out.
    if len(digits) > 20:
        return digits
    return value if -(2**63) <= (value := int(digits)) < 2**64 else digits


_decode = json.JSONDecoder(parse_int=_parse_int, strict=False).decode


def _parse_object(line: str) -> dict[str, Any]:
    try:
        value = _decode(line)
    except RecursionError:
        raise ValueError(TOO_DEEP) from None
    except json.JSONDecodeError as error:
        raise ValueError(
            f"The line is not valid JSON ({error.msg}: character {error.pos + 1}). "
            "Put one whole object on each line."
        ) from None
    if not isinstance(value, dict):
        raise ValueError("The line is not a JSON object. Put one object on each line.")
    if line.count("{") + line.count("[") > MAX_NESTING and _depth(value) > MAX_NESTING:
        raise ValueError(TOO_DEEP)
    if "\\ud" in line or "\\uD" in line:
        try:
            json.dumps(value, ensure_ascii=False).encode()
        except UnicodeEncodeError:
            raise ValueError(
                "The line has half of a surrogate pair, such as a cut-off emoji. "
                "Remove that \\u escape."
            ) from None
    return value


def _depth(value: dict[str, Any]) -> int:
    depth = 0
    level: list[Any] = [value]
    while level:
        depth += 1
        level = [
            child
            for parent in level
            for child in (parent.values() if isinstance(parent, dict) else parent)
            if isinstance(child, (dict, list))
        ]
    return depth
