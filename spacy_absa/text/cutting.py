"""Cuts a labelled review into records of one sentence each."""

from collections.abc import Iterator
from itertools import pairwise

from spacy.tokens import Doc

from ..records import LABEL_KEYS, Item, Offsets, Record, move_item, offsets
from .reading import read
from .segmenter import split_sentences


def sentence_offsets(doc: Doc) -> list[Offsets]:
    """Stretches that are read alike alone and in the Doc: the sentences, except that
    a heading keeps what it governs."""
    reading = read(doc, split_sentences)
    starts = [
        reading.starts[first]
        for (first, _), heading in zip(reading.segments, reading.headings)
        if not heading
    ]
    return list(pairwise([0, *starts[1:], len(doc.text)]))


def cut_record(record: Record, stretches: list[Offsets]) -> Iterator[Record]:
    """Cut between the stretches, wherever no label runs across."""
    text = record["text"]
    items = [item for key in LABEL_KEYS for item in record.get(key, ())]
    extents = [_extent(item, text) for item in items]
    starts = [
        cut
        for cut, _ in stretches
        if not any(start < cut < end for start, end in extents)
    ]
    for start, end in pairwise([*starts, len(text)]):
        part = {**record, "text": text[start:end].rstrip()}
        for key in record.keys() & LABEL_KEYS:
            own = [x for x in record[key] if start <= _extent(x, text)[0] < end]
            part[key] = [move_item(item, -start) for item in own]
        yield part


def _extent(item: Item, text: str) -> Offsets:
    parts = item, item.get("term"), item.get("opinion")
    spans = [offsets(part) for part in parts if part and "start" in part]
    starts, ends = zip(*spans or [(0, len(text))])
    return min(starts), max(ends)
