"""Fields inside objects, named with dots: `reviewer.country`."""

from collections.abc import Collection
from typing import Any


def flatten(cells: dict[str, Any], prefix: str = "") -> dict[str, Any]:
    flat: dict[str, Any] = {}
    for key, value in cells.items():
        if isinstance(value, dict) and value:
            flat |= flatten(value, f"{prefix}{key}.")
        else:
            flat[f"{prefix}{key}"] = value
    return flat


def without(
    cells: dict[str, Any], names: Collection[str | None], prefix: str = ""
) -> dict[str, Any]:
    """A copy that lacks the named fields, and the objects that held only those."""
    kept = {}
    for key, value in cells.items():
        if isinstance(value, dict) and value:
            if rest := without(value, names, f"{prefix}{key}."):
                kept[key] = rest
        elif f"{prefix}{key}" not in names:
            kept[key] = value
    return kept
