"""From a batch's words to the windows of wordpieces that a transformer reads."""

from collections.abc import Iterator
from itertools import chain
from typing import NamedTuple

import numpy
from tokenizers import Tokenizer

from ..text.emoji import name_emoji
from .batch import Batch, Range


class Window(NamedTuple):
    read: Range  # the pieces that the transformer is given
    kept: Range  # those of them whose vectors are used


class Wordpieces(NamedTuple):
    ids: numpy.ndarray  # [pieces], every segment's in turn
    windows: list[Window]
    token_pieces: numpy.ndarray  # [tokens, 2]; an empty range for white space


class WordpieceSplitter:
    def __init__(self, tokenizer: Tokenizer) -> None:
        self.tokenizer = tokenizer
        tokenizer.no_padding()
        tokenizer.no_truncation()
        markers = tokenizer.encode("").ids
        if len(markers) != 2:
            raise ValueError(
                "The encoder must put one marker before a text and one after it, "
                "as BERT and RoBERTa do."
            )
        self.first_id, self.last_id = markers
        added = tokenizer.get_added_tokens_decoder()
        self.markers = {i: token.content for i, token in added.items() if token.special}
        self._unknown: dict[str, bool] = {}

    def split(self, batch: Batch, window: int, lowercase: bool) -> Wordpieces:
        token_pieces = numpy.zeros((batch.n_tokens, 2), int)
        if not batch.words:
            return Wordpieces(numpy.zeros(0, int), [], token_pieces)
        # A symbol that the encoder lacks would take the word before it down too.
        words = [
            word if word.isascii() or not self._is_unknown_symbol(word) else " "
            for start, end in batch.segments
            for word in name_emoji(batch.words[start:end])
        ]
        headings = [heading and f"{heading} " for heading in batch.headings]
        if lowercase:
            words, headings = ([x.lower() for x in own] for own in (words, headings))
        first_rows, end_rows = numpy.array(batch.segments).T
        written = [w + " " if spaced else w for w, spaced in zip(words, batch.spaced)]
        for row, heading in zip(first_rows.tolist(), headings):
            written[row] = heading + written[row]
        text = self._defuse("".join(written))
        # Offsets into all the segments' texts, laid end to end.
        word_ends = _lengths(written).cumsum() - batch.spaced
        word_starts = word_ends - _lengths(words)
        starts = word_starts[first_rows] - _lengths(headings)
        ends = word_ends[end_rows - 1]
        encodings = self.tokenizer.encode_batch(
            [text[start:end] for start, end in zip(starts.tolist(), ends.tolist())],
            add_special_tokens=False,
        )
        counts = [len(encoding) for encoding in encodings]
        ids = numpy.fromiter(chain.from_iterable(e.ids for e in encodings), int)
        pairs = chain.from_iterable(e.offsets for e in encodings)
        offsets = numpy.fromiter(chain.from_iterable(pairs), int).reshape(-1, 2)
        offsets += starts.repeat(counts)[:, None]
        first_pieces = offsets[:, 1].searchsorted(word_starts, side="right")
        end_pieces = offsets[:, 0].searchsorted(word_ends).clip(min=first_pieces)
        token_pieces[batch.token_indices] = numpy.stack([first_pieces, end_pieces], 1)
        return Wordpieces(ids, list(_windows(counts, window)), token_pieces)

    def _is_unknown_symbol(self, word: str) -> bool:
        if len(word) > 1 or word.isalnum():
            return False
        if word not in self._unknown:
            ids = self.tokenizer.encode(word, add_special_tokens=False).ids
            self._unknown[word] = not self.markers.keys().isdisjoint(ids)
        return self._unknown[word]

    def _defuse(self, text: str) -> str:
        """Make a "[SEP]" or "</s>" in a review ordinary text of the same length."""
        for marker in self.markers.values():
            text = text.replace(marker, f"({marker[1:-1]})"[: len(marker)])
        return text


def _lengths(strings: list[str]) -> numpy.ndarray:
    return numpy.fromiter(map(len, strings), int, len(strings))


def _windows(counts: list[int], size: int) -> Iterator[Window]:
    """Cover each segment. A kept piece has context on both sides, where any exists."""
    margin = size // 8
    first = 0
    for count in counts:
        kept, last = first, first + count
        while kept < last:
            start = max(first, min(kept - margin, last - size))
            end = min(start + size, last)
            kept_end = end if end == last else end - margin
            yield Window((start, end), (kept, kept_end))
            kept = kept_end
        first = last
