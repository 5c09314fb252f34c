"""Readies the heads of a trained pipeline for new labels."""

from collections.abc import Collection
from dataclasses import replace

from spacy.language import Language

from ..annotations import get_record
from ..data.datasets import Dataset
from ..loading import ask_about
from ..models.listener import Listener
from ..pipeline.base import AbsaPipe, collect_names
from ..pipeline.categories import CategoriesPipe
from ..records import (
    LABEL_KEYS,
    Item,
    Record,
    category_fields,
    category_key,
    category_name,
    is_complete,
)
from .corpus import make_examples

# What a prediction has that a label does not.
_FIGURES = ("score", "evidence", "mention", "forced")


def adapt(
    nlp: Language, dataset: Dataset, sourced: Collection[str], kept: Collection[str]
) -> Dataset:
    """Give the `sourced` heads the new labels, and return what to train on. The
    labels are not meant for those that are `kept`, whose weights stay as they are."""
    heads = {
        name: pipe
        for name, pipe in nlp.pipeline
        if name in sourced and isinstance(pipe, AbsaPipe)
    }
    kept_keys = [heads[name].key for name in kept]
    train, dev = (
        [_without(record, kept_keys) for record in dataset.splits[split]]
        for split in ("train", "dev")
    )
    names = {key: _category_names(train, key) for key in LABEL_KEYS}
    names["opinions"] |= names["triples"]  # The two lists share a scheme.
    with nlp.select_pipes(enable=list(sourced)):
        answers = _answers(nlp, train) if any(names.values()) else []

    for name, head in heads.items():
        # Labels that use only known categories are no reason to drop the others.
        is_new = not names[head.key] <= set(head.categories)
        if is_new and head.key == "opinions":
            found = [own["opinions"] for own in answers] if name in kept else None
            _move_links(train, dataset.splits["train"], found, names["opinions"])
        if is_new or name not in kept:
            head.add_labels(make_examples(nlp, train), replace_categories=is_new)
        if name in kept:
            _hold_still(head)
        elif isinstance(head, CategoriesPipe):
            if is_new:
                ask_about(nlp, head.categories)
            if head.reads_names:
                _rehearse_other_names(train, answers, head.categories)
    return replace(dataset, splits={"train": train, "dev": dev})


def _hold_still(head: AbsaPipe) -> None:
    """All that a kept head may learn is what its links are called in a new scheme."""
    for name, parameter in head.model.shims[0].network(True).named_parameters():  # type: ignore[attr-defined]
        parameter.requires_grad_(name.startswith("category."))
    tok2vec = head.model.get_ref("tok2vec")
    if isinstance(tok2vec, Listener):
        tok2vec.grad_factor = 0.0


def _without(record: Record, keys: Collection[str]) -> Record:
    """A copy that says nothing about these lists."""
    # Triples stand in for missing categories, but rehearsed ones must not.
    source = category_key(record)
    unknown = [] if is_complete(record, source) else ["categories"]
    return {
        **record,
        "categories": record.get(source, []),
        **{key: [] for key in keys},
        "partial": sorted({*record.get("partial", ()), *unknown, *keys}),
    }


def _answers(nlp: Language, records: list[Record]) -> list[Record]:
    """What the pipeline says of each text, as labels."""
    heads = [pipe for _, pipe in nlp.pipeline if isinstance(pipe, AbsaPipe)]
    queries = {}
    for head in (head for head in heads if isinstance(head, CategoriesPipe)):
        # The more names it rehearses, the better it goes on reading any name.
        owners = heads if head.reads_names else [head]
        queries["categories"] = sorted({x for own in owners for x in own.categories})
    docs = [nlp.make_doc(record["text"]) for record in records]
    for doc in docs:
        doc._.absa = {"queries": queries}
    return [
        {head.key: [_label(x) for x in get_record(doc)[head.key]] for head in heads}
        for doc in nlp.pipe(docs)
    ]


def _label(item: Item) -> Item:
    return {name: value for name, value in item.items() if name not in _FIGURES}


def _category_names(records: list[Record], key: str) -> set[str]:
    items = [item for record in records for item in record.get(key, ())]
    return set(collect_names(items)["categories"])


def _rehearse_other_names(
    records: list[Record], answers: list[Record], own_names: list[str]
) -> None:
    """A head that saw only a few names would forget how to read the rest."""
    for record, answer in zip(records, answers):
        gold = record["categories"]
        taught = {*own_names, *map(category_name, gold)}
        others = [x for x in answer["categories"] if category_name(x) not in taught]
        record["categories"] = [*gold, *others]


def _move_links(
    records: list[Record],
    originals: list[Record],
    found: list[list[Item]] | None,
    names: set[str],
) -> None:
    """Give the labelled links, or those that were `found`, their categories in the
    new scheme, where the labels tell."""
    for i, (record, original) in enumerate(zip(records, originals)):
        gold, triples = original.get("opinions", []), record.get("triples", [])
        if "opinions" in record:
            record["opinions"] = [
                link | category_fields(_new_category(link, gold, triples, names))
                for link in (gold if found is None else found[i])
            ]


def _new_category(
    link: Item, gold_links: list[Item], triples: list[Item], names: set[str]
) -> str | None:
    if link in gold_links and category_name(link):
        return category_name(link)
    same_term = [
        x for x in gold_links if x.get("term") and x["term"] == link.get("term")
    ]
    same_verdict = [x for x in triples if x["polarity"] == link["polarity"]]
    for items in (same_term, same_verdict):
        found = names & set(map(category_name, items))
        if len(found) == 1:
            return found.pop()
    return None
