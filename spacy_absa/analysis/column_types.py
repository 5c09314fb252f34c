"""The Arrow type of a column whose values came from JSON."""

from typing import Any

import orjson


def kind_of(value: Any) -> str:
    if type(value) is int and abs(value) > 2**53:
        return "long" if abs(value) < 2**63 else "str"
    return type(value).__name__


def arrow_type(kinds: set[str]) -> str:
    """The type that holds every value exactly."""
    kinds = kinds - {"NoneType"}
    for name, holds in (
        ("bool", {"bool"}),
        ("int64", {"int", "long"}),
        ("double", {"int", "float"}),
    ):
        if kinds and kinds <= holds:
            return name
    return "string"


def cast(value: Any, type_: str) -> Any:
    if type_ != "string" or value is None or type(value) is str:
        return value
    return orjson.dumps(value).decode()
