"""What to ask the heads about a text, so that its gold can be scored."""

from collections.abc import Iterable
from numbers import Integral
from reprlib import repr as short

from ..records import Item, Record, category_key, category_name, is_complete


def term_queries(gold: Record) -> list[Item]:
    return [{"start": t["start"], "end": t["end"]} for t in gold.get("terms", ())]


def check_term_query(query: Item) -> Item:
    keys = "start", "end"
    if not isinstance(query, dict) or not all(
        isinstance(query.get(key), Integral) for key in keys
    ):
        raise ValueError(
            "A term query needs the term's character offsets, as in "
            f'{{"start": 4, "end": 8}}; got {short(query)}.'
        )
    return {key: int(query[key]) for key in keys}


def category_queries(
    records: list[Record], known: list[str], reads_names: bool
) -> list[list[str] | None]:
    """More than a text's own, so that "not mentioned" is scored too. A head that does
    not read names cannot be asked for a new one, which then counts as wrong."""
    if not reads_names:
        return [known or None] * len(records)
    shared = _names(r for r in records if is_complete(r, category_key(r)))
    shared = known if set(shared) <= set(known) else shared
    return [
        (shared or None) if is_complete(r, category_key(r)) else _names([r])
        for r in records
    ]


def _names(records: Iterable[Record]) -> list[str]:
    items = (item for r in records for item in r.get(category_key(r), ()))
    return sorted({name for item in items if (name := category_name(item))})
