import re
import unicodedata
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Sequence
from functools import lru_cache
from itertools import pairwise
from typing import Any

import torch
from spacy.tokens import Doc
from thinc.api import get_torch_default_device
from torch import Tensor

from ..nn.ranges import Range
from ..nn.tagger import Layout
from ..records import Item
from .segmenter import Segmenter

_UNSEEN = re.compile(
    r"[\s\x00-\x1f\x7f-\x9f\xad\u200b-\u200f\u202a-\u202e\u2060-\u2064\ufe0f\ufeff]"
)
_MARKUP = frozenset("<>[]{}$=")
_PLAIN_QUOTES = str.maketrans("‘’´“”", "'''\"\"")


@lru_cache(maxsize=1 << 13)
def normalize(token: str) -> str:
    """The token as encoders see it; empty for white space and control characters."""
    return unicodedata.normalize("NFC", _UNSEEN.sub("", token)).translate(_PLAIN_QUOTES)


@lru_cache(maxsize=1 << 13)
def is_word(token: str) -> bool:
    """Whether it could be, or end, a term: not punctuation, an emoji or markup."""
    return any(map(str.isalnum, token)) and _MARKUP.isdisjoint(token)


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
        self.owners: list[int] = []  # the index of its Doc
        # For each Doc:
        self.extents: list[Range] = []
        self.doc_segments: list[list[Range]] = []
        self.n_tokens = 0
        for doc in self.docs:
            self._add(doc, segmenter)
        self.segments = [segment for own in self.doc_segments for segment in own]

    def _add(self, doc: Doc, segmenter: Segmenter) -> None:
        first = len(self.words)
        tokens = [(token.text, token.idx) for token in doc]
        segments = []
        for start, end in segmenter(doc):
            start_row = len(self.words)
            for i, (text, offset) in enumerate(
                tokens[start:end], self.n_tokens + start
            ):
                if word := normalize(text):
                    self.words.append(word)
                    self.starts.append(offset)
                    self.ends.append(offset + len(text))
                    self.token_indices.append(i)
            if len(self.words) > start_row:
                segments.append((start_row, len(self.words)))
        self.owners += [len(self.extents)] * (len(self.words) - first)
        self.extents.append((first, len(self.words)))
        self.doc_segments.append(segments)
        self.n_tokens += len(doc)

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
