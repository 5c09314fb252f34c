"""Keep the texts that a pipeline is scored on apart from those that it learns from."""

import hashlib
import unicodedata
from collections import Counter, defaultdict

from ..records import Record, category_name
from .labelled.labels import Notes, labels_of

DEV_SHARE = 0.1


def text_key(record: Record) -> str:
    """Equal for texts that differ only in case, spacing and punctuation."""
    text = unicodedata.normalize("NFC", record["text"]).casefold()
    return "".join(filter(str.isalnum, text)) or text


def split_off_dev(records: list[Record]) -> tuple[list[Record], list[Record]]:
    """Train and dev. The choice depends on the texts, not on their order or a seed."""
    groups = _groups(records, by_review=True)
    if len(groups) < 2:
        groups = _groups(records, by_review=False)
    if len(groups) < 2:
        raise ValueError(
            "One text cannot serve for both training and choosing the best model. "
            "Label more texts, or give a dev set with --dev."
        )
    wanted = max(1, round(DEV_SHARE * len(records)))
    in_train = _label_counts(records)
    chosen: set[int] = set()
    for group in groups:
        labels = _label_counts([records[index] for index in group])
        # Training keeps an example of every label.
        spare = all(count < in_train[label] for label, count in labels.items())
        if spare and len(chosen) + len(group) <= wanted:
            chosen.update(group)
            in_train.subtract(labels)
    if not chosen:
        chosen.update(sorted(groups, key=len)[0])
    train = [record for index, record in enumerate(records) if index not in chosen]
    return train, [records[index] for index in sorted(chosen)]


def drop_leaks(splits: dict[str, list[Record]]) -> Notes:
    """Leave each text in the last split that has it: benchmarks repeat each other."""
    held_out = set(map(text_key, splits["test"]))
    dropped: Notes = Counter()
    for split in ("dev", "train"):
        kept = [record for record in splits[split] if text_key(record) not in held_out]
        if not kept:
            raise ValueError(f"Every {split} text of these sources is also held out.")
        n_dropped = len(splits[split]) - len(kept)
        dropped[f"{split} texts that are also held out, left out"] = n_dropped
        held_out.update(map(text_key, kept))
        splits[split] = kept
    return dropped


def _groups(records: list[Record], *, by_review: bool) -> list[list[int]]:
    """The indices of records joined by a text or a review, in a fixed shuffle."""
    keys = [text_key(record) for record in records]
    parent = {key: key for key in keys}

    def root(key: str) -> str:
        while parent[key] != key:
            parent[key] = parent[parent[key]]
            key = parent[key]
        return key

    first_of_review: dict[str, str] = {}
    for key, record in zip(keys, records):
        if by_review and "review" in record:
            other = first_of_review.setdefault(record["review"], key)
            low, high = sorted((root(key), root(other)))
            parent[high] = low
    groups = defaultdict(list)
    for index, key in enumerate(keys):
        groups[hashlib.sha256(root(key).encode()).digest()].append(index)
    return [groups[digest] for digest in sorted(groups)]


def _label_counts(records: list[Record]) -> Counter[tuple[str, str | None]]:
    return Counter(
        (key, label)
        for record in records
        for key, item in labels_of(record)
        for label in (item["polarity"], category_name(item))
    )
