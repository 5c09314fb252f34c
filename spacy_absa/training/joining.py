"""Makes one sentence of two.

Most labelled sentences have a single polarity, so a model can score well by giving
every term the sentence's mood. Joined sentences teach it whose opinion is whose.
"""

import random
from collections.abc import Iterator, Sequence

from spacy.tokens import Doc
from spacy.training import Example

from ..annotations import get_record
from ..records import (
    LABEL_KEYS,
    Item,
    Record,
    is_complete,
    is_mixed,
    move_item,
    offsets,
)
from ..text.segmenter import split_sentences

_STOPS = frozenset(".!。！")


def join_some(
    examples: list[Example], share: float, joiners: Sequence[str]
) -> Iterator[Example]:
    """Join about `share` of the neighbours in a shuffled list."""
    for first, second in zip(examples[::2], examples[1::2]):
        if random.random() < share and _can_join(first, second):
            yield _join(first, second, random.choice(joiners))
        else:
            yield from (first, second)
    yield from examples[len(examples) // 2 * 2 :]


def _can_join(first: Example, second: Example) -> bool:
    """Both are one sentence and labelled alike, and the first ends in a stop that no
    label covers."""
    doc = first.predicted
    if len(doc) < 2 or not set(doc[-1].text) <= _STOPS or not len(second.predicted):
        return False
    one, other = get_record(first.reference), get_record(second.reference)
    end = doc[-2].idx + len(doc[-2])
    return (
        _coverage(one) == _coverage(other)
        and all(_is_one_sentence(example) for example in (first, second))
        and all(offsets(span)[1] <= end for span in _spans(one))
        # Both polarities of one category are rare, and should be learnt as rare.
        and not is_mixed([*one.get("triples", ()), *other.get("triples", ())])
    )


def _is_one_sentence(example: Example) -> bool:
    return len(split_sentences(example.predicted)) == 1


def _coverage(record: Record) -> list[tuple[bool, bool]]:
    return [(key in record, is_complete(record, key)) for key in LABEL_KEYS]


def _spans(record: Record) -> Iterator[Item]:
    yield from record.get("terms", ())
    for link in record.get("opinions", ()):
        yield from filter(None, (link.get("term"), link.get("opinion")))


def _join(first: Example, second: Example, joiner: str) -> Example:
    left, right = first.predicted[:-1], second.predicted
    doc = Doc(
        right.vocab,
        words=[*(t.text for t in left), joiner, *(t.text for t in right)],
        spaces=[
            *(bool(t.whitespace_) for t in left[:-1]),
            joiner.isalpha(),
            True,
            *(bool(t.whitespace_) for t in right),
        ],
    )
    one, other = get_record(first.reference), get_record(second.reference)
    shift = doc[len(left) + 1].idx
    record = {key: one[key] for key in ("partial",) if key in one}
    for key in one.keys() & LABEL_KEYS:
        record[key] = [_moved(key, item, 0) for item in one[key]]
        record[key] += [_moved(key, item, shift) for item in other[key]]
    reference = doc.copy()
    reference._.absa = record
    return Example(doc, reference)


def _moved(key: str, item: Item, shift: int) -> Item:
    moved = move_item(item, shift)
    if key == "terms":
        return moved
    # The others' offsets are their sentence's, which is now the whole text.
    return {name: x for name, x in moved.items() if name not in ("start", "end")}
