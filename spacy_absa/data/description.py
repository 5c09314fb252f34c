"""What a dataset holds, in words, for a look before training."""

import textwrap
from collections import Counter
from collections.abc import Iterable, Iterator

from ..records import CONFLICT, LABEL_KEYS, Record, category_name, offsets
from .datasets import Dataset
from .labelled.labels import labels_of
from .splits import text_key

# A label with fewer training examples than this is unlikely to be learnt.
RARE = 5
_EXAMPLES = 3
# How many names of one kind are shown. A dataset may have thousands of topics.
MAX_NAMES = 40


def describe(dataset: Dataset) -> str:
    """Counts by label, whatever may harm training, repairs, and the terms of use."""
    splits = dataset.splits
    findings = [
        *_rare_labels(splits),
        *_conflicts(splits),
        *_misaligned_spans(dataset),
        *_shared_texts(splits),
    ]
    sections = [
        f"{dataset.name}: language {dataset.lang}, unit {dataset.unit}, "
        f"for {', '.join(dataset.components)}",
        _table(splits),
        _bullets("Worth a look", findings),
        _bullets("Changed in reading", dataset.notes),
        _bullets("Terms of use", dataset.terms_of_use.splitlines()),
    ]
    return "\n\n".join(filter(None, sections))


def _bullets(title: str, lines: Iterable[str]) -> str:
    wrapper = textwrap.TextWrapper(88, "- ", "  ", break_on_hyphens=False)
    body = "\n".join(map(wrapper.fill, lines))
    return body and f"{title}:\n{body}"


def _counts(records: list[Record]) -> Counter[tuple[str, str, str]]:
    """Labels by list, kind and name, such as ("triples", "category", "FOOD#PRICES")."""
    counts: Counter[tuple[str, str, str]] = Counter()
    for record in records:
        for key, item in labels_of(record):
            counts[key, "polarity", item["polarity"] or "not mentioned"] += 1
            # The categories of linked opinions are in the triples too.
            repeated = key == "opinions" and "triples" in record
            if (name := category_name(item)) and not repeated:
                # "Not mentioned" shows that there is such a name, but is no example.
                counts[key, "category", name] += item["polarity"] is not None
    return counts


def _table(splits: dict[str, list[Record]]) -> str:
    counts = [_counts(records) for records in splits.values()]
    overall: Counter[tuple[str, str, str]] = Counter()
    for count in counts:
        overall.update(count)
    labels = [label for label, _ in overall.most_common()]
    rows = [("texts", [len(records) for records in splits.values()])]
    for key in LABEL_KEYS:
        totals = [sum(len(r.get(key, ())) for r in split) for split in splits.values()]
        rows += [(key, totals)] if any(totals) else []
        for kind in ("polarity", "category"):
            own = [label for label in labels if label[:2] == (key, kind)]
            for label in own[:MAX_NAMES]:
                rows.append((f"  {label[2]}", [count[label] for count in counts]))
            if rest := own[MAX_NAMES:]:
                sums = [sum(count[label] for label in rest) for count in counts]
                rows.append((f"  and {len(rest):,} more", sums))
    width = max(len(name) for name, _ in rows)
    lines = [" " * width + "".join(f"{split:>9}" for split in splits)]
    for name, numbers in rows:
        lines.append(name.ljust(width) + "".join(f"{n:>9,}" for n in numbers))
    return "\n".join(lines)


def _rare_labels(splits: dict[str, list[Record]]) -> Iterator[str]:
    train = _counts(splits["train"])
    labels = {label for records in splits.values() for label in _counts(records)}
    rare = sorted((train[label], label[2]) for label in labels if train[label] < RARE)
    fewest: dict[str, int] = {}
    for count, name in rare:
        if name != CONFLICT:
            fewest.setdefault(name, count)
    if fewest:
        listed = [f"{name} ({count})" for name, count in fewest.items()]
        names = ", ".join(listed[:MAX_NAMES])
        if rest := listed[MAX_NAMES:]:
            names += f" and {len(rest):,} more"
        yield f"Labels with fewer than {RARE} training examples: {names}."


def _conflicts(splits: dict[str, list[Record]]) -> Iterator[str]:
    count = sum(
        item["polarity"] == CONFLICT
        for records in splits.values()
        for record in records
        for key, item in labels_of(record)
        if key != "opinions"
    )
    if count:
        yield (
            f"`conflict` labels: {count:,}. Such a term counts for finding terms, "
            "but not for polarity."
        )


def _misaligned_spans(dataset: Dataset) -> Iterator[str]:
    from ..languages import blank  # spaCy is slow to import.

    tokenizer = blank(dataset.lang).tokenizer
    found = []
    for records in dataset.splits.values():
        for record in records:
            spans = list(record.get("terms", ()))
            for opinion in record.get("opinions", ()):
                spans += filter(None, (opinion["term"], opinion.get("opinion")))
            if not spans:
                continue
            doc = tokenizer(record["text"])
            for start, end in sorted(set(map(offsets, spans))):
                if doc.char_span(start, end) is None:
                    tokens = str(doc.char_span(start, end, alignment_mode="expand"))
                    found.append(f"{record['text'][start:end]!r} in {tokens!r}")
    if found:
        yield (
            f"Spans that start or end inside a token: {len(found):,}, such as "
            f"{', '.join(found[:_EXAMPLES])}. If there are many, check --lang."
        )


def _shared_texts(splits: dict[str, list[Record]]) -> Iterator[str]:
    train = set(map(text_key, splits["train"]))
    for split in ("dev", "test"):
        shared = [r["text"] for r in splits.get(split, ()) if text_key(r) in train]
        if shared:
            yield (
                f"Texts in {split} that are in train too, which flatters its scores: "
                f"{len(shared):,}, such as {textwrap.shorten(shared[0], 60)!r}."
            )
