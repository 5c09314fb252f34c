"""The result types, and the Doc extensions that make them from `doc._.absa`."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any

from spacy.tokens import Doc, Span

from .records import Item, Record, category_name

Evidence = tuple[tuple[Span, float], ...]


@dataclass(frozen=True)
class Term:
    """An aspect term. `score` is None on gold annotation, as in the other types."""

    span: Span
    polarity: str
    score: float | None
    evidence: Evidence


@dataclass(frozen=True)
class Triple:
    """A category's polarity in `span`. A polarity of None means "not mentioned"."""

    entity: str
    attribute: str | None
    category: str
    polarity: str | None
    score: float | None
    evidence: Evidence
    span: Span


@dataclass(frozen=True)
class Opinion:
    """A term linked to its opinion words. Either is None when implicit."""

    term: Span | None
    opinion: Span | None
    entity: str | None
    attribute: str | None
    category: str | None
    polarity: str
    score: float | None


def get_record(doc: Doc) -> Record:
    """The Doc's annotations, or an empty dict."""
    return doc._.absa or {}


def set_items(doc: Doc, key: str, items: list[Item]) -> None:
    """Replace one list. The old dict is left alone, as other Docs may share it."""
    record = {**get_record(doc), key: items}
    if "partial" in record:
        record["partial"] = [other for other in record["partial"] if other != key]
    doc._.absa = record


def _span(doc: Doc, item: Item) -> Span:
    # Expanding keeps the result valid after tokens have been merged.
    span = doc.char_span(item["start"], item["end"], alignment_mode="expand")
    if span is None:
        raise ValueError(f"Offsets {item['start']}-{item['end']} are outside the text.")
    return span


def _evidence(doc: Doc, item: Item) -> Evidence:
    return tuple((_span(doc, e), e["weight"]) for e in item.get("evidence", ()))


def _verdict(item: Item) -> dict[str, Any]:
    return {
        "entity": item.get("entity"),
        "attribute": item.get("attribute"),
        "category": category_name(item),
        "polarity": item["polarity"],
        "score": item.get("score"),
    }


def _term(doc: Doc, item: Item) -> Term:
    span = _span(doc, item)
    return Term(span, item["polarity"], item.get("score"), _evidence(doc, item))


def _triple(doc: Doc, item: Item) -> Triple:
    span = _span(doc, item) if "start" in item and len(doc) else doc[:]
    return Triple(span=span, evidence=_evidence(doc, item), **_verdict(item))


def _opinion(doc: Doc, item: Item) -> Opinion:
    term, opinion = item.get("term"), item.get("opinion")
    return Opinion(
        term=_span(doc, term) if term else None,
        opinion=_span(doc, opinion) if opinion else None,
        **_verdict(item),
    )


def _get_items(key: str, make: Callable[[Doc, Item], Any], doc: Doc) -> list | None:
    items = get_record(doc).get(key)
    return None if items is None else [make(doc, item) for item in items]


def _register_extensions() -> None:
    Doc.set_extension("absa", default=None, force=True)
    for key, make in (
        ("terms", _term),
        ("triples", _triple),
        ("categories", _triple),
        ("opinions", _opinion),
    ):
        # Not a lambda: getters are pickled for spawned worker processes.
        getter = partial(_get_items, key, make)
        Doc.set_extension(f"absa_{key}", getter=getter, force=True)


_register_extensions()
