from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Sequence
from itertools import pairwise
from typing import Any

import torch
from spacy.tokens import Doc
from thinc.api import get_torch_default_device
from torch import Tensor

from ..nn.ranges import Range
from ..nn.tagger import Layout
from ..records import Item
from ..text.reading import Reading, is_word, read
from ..text.segmenter import Segmenter


def tensor(values: Any, dtype: torch.dtype = torch.long) -> Tensor:
    return torch.tensor(values, dtype=dtype, device=get_torch_default_device())


def range_tensor(ranges: Sequence[Range]) -> Tensor:
    return tensor(ranges).view(-1, 2)


class Batch:
    """The visible tokens of some Docs as one run of rows, cut into segments.

    The networks know only rows. This class converts to and from character offsets.
    """

    def __init__(self, docs: Iterable[Doc], segmenter: Segmenter) -> None:
        self.docs = list(docs)
        # For each row:
        self.words: list[str] = []
        self.starts: list[int] = []
        self.ends: list[int] = []
        self.token_indices: list[int] = []  # among the tokens of all the Docs
        self.spaced: list[bool] = []
        self.owners: list[int] = []  # the index of its Doc
        # For each segment:
        self.segments: list[Range] = []
        self.headings: list[str] = []
        # For each Doc:
        self.extents: list[Range] = []
        self.doc_segments: list[list[Range]] = []
        self.n_tokens = 0
        for doc in self.docs:
            self._add(read(doc, segmenter))
            self.n_tokens += len(doc)

    def _add(self, reading: Reading) -> None:
        first = len(self.words)
        segments = [(first + start, first + end) for start, end in reading.segments]
        self.words += reading.words
        self.starts += reading.starts
        self.ends += reading.ends
        self.token_indices += [self.n_tokens + i for i in reading.token_indices]
        self.spaced += reading.spaced
        self.owners += [len(self.extents)] * len(reading.words)
        self.segments += segments
        self.headings += reading.headings
        self.extents.append((first, len(self.words)))
        self.doc_segments.append(segments)

    def join_segments(self) -> None:
        """Make each Doc one segment."""
        self.doc_segments = [[(a, b)] if b > a else [] for a, b in self.extents]
        self.segments = [segment for own in self.doc_segments for segment in own]
        self.headings = [""] * len(self.segments)

    def layout(self) -> Layout:
        words = tensor(list(map(is_word, self.words)), torch.bool)
        return Layout(range_tensor(self.segments), words)

    def locate(self, doc_index: int, item: Item) -> Range:
        """The rows that an item's offsets touch; the whole Doc if it has none."""
        first, last = self.extents[doc_index]
        if "start" not in item:
            return first, last
        start = bisect_right(self.ends, item["start"], first, last)
        end = bisect_left(self.starts, item["end"], first, last)
        doc = self.docs[doc_index]
        if not 0 <= item["start"] < item["end"] <= _length(doc):
            raise ValueError(
                f"The offsets {item['start']}-{item['end']} are no span of the text "
                f"{doc.text[:80]!r}."
            )
        # A span of nothing that is read, such as a bullet, stands for the next word.
        start = min(start, last - 1)
        return start, max(end, start + 1)

    def offsets(self, rows: Sequence[int]) -> Item:
        return {"start": self.starts[rows[0]], "end": self.ends[rows[1] - 1]}

    def scopes(
        self, doc_index: int, labelled: Sequence[Range]
    ) -> tuple[list[Range], list[int]]:
        """The Doc's segments, joined wherever a labelled range runs across them, and
        for each labelled range the index of the one that holds it."""
        inside = {row for start, end in labelled for row in range(start + 1, end)}
        starts = [row for row, _ in self.doc_segments[doc_index] if row not in inside]
        scopes = list(pairwise([*starts, self.extents[doc_index][1]]))
        return scopes, [bisect_right(starts, start) - 1 for start, _ in labelled]

    def segment_docs(self) -> list[Doc]:
        """Each segment as a Doc with one token for each row."""
        vocab = self.docs[0].vocab
        return [Doc(vocab, words=self.words[start:end]) for start, end in self.segments]


def _length(doc: Doc) -> int:
    """`len(doc.text)`, without building the text."""
    return doc[-1].idx + len(doc[-1].text_with_ws)
