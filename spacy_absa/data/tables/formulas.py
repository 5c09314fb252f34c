"""Keep a spreadsheet from running any part of a CSV file as a formula.

An apostrophe goes in front of it. Apostrophes that are there already are matched too,
so that adding one can always be undone.
"""

import re
from typing import Any

_SIGN = "[=+\\-@＝＋－＠]"
_AT_START = re.compile(rf"'*+(?:[\t\r]|\s*+(?![+-]\d+(?:\.\d+)?\Z){_SIGN})")
# Set to split at semicolons or tabs, a spreadsheet ignores a comma-separated cell's
# quotes, and starts a new cell after each of those and after each line end. A dash
# before plain words, as in a list or `;-)`, computes nothing and is left alone.
_AFTER_BREAK = (
    r"""'*+(?:"|[^\S\t\r\n])*+"""
    r"(?!-(?![\d.]+[*/^+-])[^;\t\r\n(|!=]*+(?:[;\t\r\n]|\Z))" + _SIGN
)
_TO_ESCAPE = re.compile(rf"[;\t\r\n](?={_AFTER_BREAK})")
_ESCAPED = re.compile(rf"([;\t\r\n])'(?={_AFTER_BREAK})")


def escape(value: Any) -> Any:
    if type(value) is not str:
        return value
    return _TO_ESCAPE.sub(r"\g<0>'", f"'{value}" if _AT_START.match(value) else value)


def unescape(value: Any) -> Any:
    if type(value) is not str:
        return value
    text = _ESCAPED.sub(r"\1", value)
    return text[1:] if text.startswith("'") and _AT_START.match(text) else text
