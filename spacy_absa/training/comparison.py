"""What counts as right: gold and predicted records as sets that can be compared.

Each comparison gives (gold, predicted) sets of tuples that end in a label, or None
if the gold does not cover it.
"""

from collections.abc import Callable, Iterator
from functools import partial

from ..records import (
    CONFLICT,
    Item,
    Offsets,
    Record,
    category_key,
    category_name,
    is_complete,
    merge_terms,
    offsets,
)

Sets = tuple[set[tuple], set[tuple]]
Comparison = Callable[[Record, Record], Sets | None]
MISSED = "(none)"


def _without_conflicts(gold: set[tuple], predicted: set[tuple]) -> Sets:
    """A conflict has no right polarity, so it counts on neither side."""
    undecided = {item[:-1] for item in gold if item[-1] == CONFLICT}
    gold, predicted = (
        {item for item in items if item[:-1] not in undecided}
        for items in (gold, predicted)
    )
    return gold, predicted


def _terms(gold: Record, predicted: Record) -> Sets:
    expected = [term for term in gold["terms"] if not term.get("polarity_only")]
    found = [term for term in predicted.get("terms", ()) if not term.get("queried")]
    return (
        {(offsets(term), term["polarity"]) for term in merge_terms(expected)},
        {(offsets(term), term["polarity"]) for term in found},
    )


def term_spans(gold: Record, predicted: Record) -> Sets | None:
    if not is_complete(gold, "terms"):
        return None
    expected, found = _terms(gold, predicted)
    return {item[:1] for item in expected}, {item[:1] for item in found}


def judged_terms(gold: Record, predicted: Record) -> Sets | None:
    if not is_complete(gold, "terms"):
        return None
    return _without_conflicts(*_terms(gold, predicted))


def _place(item: Item, spans: list[Offsets]) -> Offsets | None:
    """The gold span that an item is about. Gold with no offsets is about the text."""
    if not spans or "start" not in item:
        return None
    start, end = offsets(item)
    shared, span = max((min(end, e) - max(start, s), (s, e)) for s, e in spans)
    return span if shared > 0 else (start, end)


def _spans(items: list[Item]) -> list[Offsets]:
    items = [item for item in items if item["polarity"] is not None]
    placed = all("start" in item for item in items)
    return list({offsets(item) for item in items}) if placed else []


def _categories(gold: list[Item], predicted: list[Item]) -> Sets:
    spans = _spans(gold)
    expected, found = (
        {
            (_place(item, spans), category_name(item), item["polarity"])
            for item in items
            if item["polarity"] is not None
        }
        for items in (gold, predicted)
    )
    return expected, found


def triple_categories(gold: Record, predicted: Record) -> Sets | None:
    if not is_complete(gold, "triples"):
        return None
    expected, found = _categories(gold["triples"], predicted.get("triples", []))
    return {item[:2] for item in expected}, {item[:2] for item in found}


def _judged_categories(key: str, gold: Record, predicted: Record) -> Sets | None:
    gold_key = category_key(gold) if key == "categories" else key
    items, found = gold.get(gold_key, []), predicted.get(key, [])
    if not is_complete(gold, gold_key):
        if all(item["polarity"] for item in items):
            return None
        # A list that says what is not mentioned is complete for the names on it.
        listed = set(map(category_name, items))
        found = [item for item in found if category_name(item) in listed]
    return _without_conflicts(*_categories(items, found))


triples = partial(_judged_categories, "triples")
categories = partial(_judged_categories, "categories")


def opinions(gold: Record, predicted: Record) -> Sets | None:
    """Exact quads, less the parts that the gold does not label."""
    if not is_complete(gold, "opinions"):
        return None
    links = gold["opinions"]
    sides = ["term"] + ["opinion"] * all("opinion" in link for link in links)
    has_categories = all(map(category_name, links))

    def quad(link: Item) -> tuple:
        spans = (offsets(link[side]) if link.get(side) else None for side in sides)
        return *spans, category_name(link) if has_categories else None, link["polarity"]

    found = predicted.get("opinions", ())
    return _without_conflicts(set(map(quad, links)), set(map(quad, found)))


# For each list, what it takes for one of its items to be right.
COMPARISONS: dict[str, Comparison] = {
    "terms": judged_terms,
    "triples": triples,
    "categories": categories,
    "opinions": opinions,
}


def term_polarities(gold: Record, predicted: Record) -> Iterator[tuple[str, str]]:
    """(gold, predicted) for every gold term, found or only queried."""
    judged = {offsets(term): term["polarity"] for term in predicted.get("terms", ())}
    for term in merge_terms(gold.get("terms", ())):
        if term["polarity"] != CONFLICT:
            yield term["polarity"], judged.get(offsets(term), MISSED)


def category_polarities(gold: Record, predicted: Record) -> Iterator[tuple[str, str]]:
    """(gold, forced choice) for every gold category. Of two gold polarities for one
    category, at most one can be right."""
    items = gold.get(category_key(gold), [])
    spans = _spans(items)
    for place, category, polarity in _categories(items, [])[0]:
        verdicts = [
            (_place(item, spans) == place, item.get("mention", 1), item)
            for item in predicted.get("categories", ())
            if category_name(item) == category
        ]
        if polarity != CONFLICT:
            best = max(verdicts, key=lambda v: v[:2])[2] if verdicts else {}
            yield polarity, best.get("polarity") or best.get("forced", MISSED)
