"""Tells whether a corpus gives its categories to sentences or to whole reviews."""

from spacy.tokens import Doc

from ..records import Item
from ..text.reading import read
from ..text.segmenter import Segmenter

N_SAMPLED = 2000


def labels_whole_texts(
    labelled: list[tuple[Doc, list[Item]]], segmenter: Segmenter
) -> bool:
    """Whether most segments share with others a label that names none of them."""
    n_segments = n_shared = 0
    for doc, items in labelled[:: 1 + len(labelled) // N_SAMPLED]:
        count = len(read(doc, segmenter).segments)
        n_segments += count
        if count > 1 and any(x["polarity"] and "start" not in x for x in items):
            n_shared += count
    return n_shared > n_segments / 2
