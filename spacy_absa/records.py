"""The plain-dict form of annotations, shared by Docs, JSON Lines and scorers."""

from collections.abc import Iterable
from reprlib import repr as short
from typing import Any

from .heads import HEADS

Item = dict[str, Any]
Record = dict[str, Any]
Offsets = tuple[int, int]

FORMAT_VERSION = 1
LABEL_KEYS = tuple(head.key for head in HEADS.values())
CONFLICT = "conflict"


def check_version(version: Any, what: str) -> None:
    if type(version) is not int or version > FORMAT_VERSION:
        raise ValueError(
            f"{what} has format version {short(version)}, and this spacy-absa reads "
            f"up to {FORMAT_VERSION}. Upgrade spacy-absa."
        )


def offsets(item: Item) -> Offsets:
    return item["start"], item["end"]


def move_item(item: Item, shift: int) -> Item:
    """A copy with its own offsets, and those of its term and opinion, shifted."""
    moved = {key: item[key] + shift for key in ("start", "end") if key in item}
    sides = {s: move_item(item[s], shift) for s in ("term", "opinion") if item.get(s)}
    return item | moved | sides


def category_name(item: Item) -> str | None:
    """`FOOD#QUALITY`, a flat name such as `service`, or None for no category."""
    entity, attribute = item.get("entity"), item.get("attribute")
    return f"{entity}#{attribute}" if attribute else entity


def category_fields(name: str | None) -> Item:
    """The inverse of `category_name`."""
    entity, _, attribute = (name or "").partition("#")
    if not (entity and attribute):  # such as "C#" or "#1 fit"
        return {"entity": name or None, "attribute": None}
    return {"entity": entity, "attribute": attribute}


def category_key(record: Record) -> str:
    """The list that holds a record's gold for `absa_categories`."""
    return "categories" if "categories" in record else "triples"


def is_complete(record: Record, key: str) -> bool:
    """Whether `key` is labelled, and what it does not list is known to be absent."""
    return key in record and key not in record.get("partial", ())


def is_mixed(triples: list[Item]) -> bool:
    """Whether one span has a category with two polarities."""
    verdicts = {(t.get("start"), category_name(t), t["polarity"]) for t in triples}
    return len(verdicts) > len({verdict[:2] for verdict in verdicts})


def merge_terms(terms: Iterable[Item]) -> list[Item]:
    """One term for each span, in text order. Disagreeing labels become `conflict`."""
    merged: dict[Offsets, Item] = {}
    for term in terms:
        kept = merged.setdefault(offsets(term), dict(term))
        if kept["polarity"] != term["polarity"]:
            kept["polarity"] = CONFLICT
    return [merged[span] for span in sorted(merged)]
