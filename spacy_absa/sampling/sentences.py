"""Different sentences from a file of reviews, in a seeded random order."""

import hashlib
import heapq
import re
from collections.abc import Collection, Iterable, Iterator

from spacy.language import Language

from ..data.splits import text_key
from ..pipeline.base import AbsaPipe
from ..text.headings import is_verdict_heading
from ..text.reading import read
from ..text.segmenter import split_sentences

# Nobody checks a longer text, and a cell of a workbook cannot hold much more.
MAX_LENGTH = 10_000
# Line breaks hide words in a spreadsheet, which cannot hold control characters.
_BLANKS = re.compile("[\\s\x00-\x1f\x7f-\x9f\ud800-\udfff\ufffe\uffff]+")


def draw(
    texts: Iterable[str], count: int, seed: int, exclude: Collection[str] = ()
) -> list[str]:
    """Up to `count` of the texts. Those that differ only in case, spacing and
    punctuation are one text, and their order in the input does not matter."""
    excluded = {_rank(text, seed) for text in exclude}
    kept: dict[int, str] = {}
    heap: list[int] = []
    for text in texts:
        rank = _rank(text, seed)
        if rank in kept:
            kept[rank] = min(kept[rank], text)
        elif rank not in excluded and text.strip():
            kept[rank] = text
            heapq.heappush(heap, rank)
            if len(heap) > count:
                del kept[heapq.heappop(heap)]
    return [kept[rank] for rank in sorted(kept, reverse=True)]


def _rank(text: str, seed: int) -> int:
    key = f"{seed} {text_key({'text': text})}".encode(errors="replace")
    return int.from_bytes(hashlib.blake2b(key, digest_size=16).digest())


def sentences(nlp: Language, reviews: Iterable[str]) -> Iterator[str]:
    """What the pipeline reads on its own, each after any heading that governs it."""
    heads = [pipe for _, pipe in nlp.pipeline if isinstance(pipe, AbsaPipe)]
    segmenter = heads[0].segmenter if heads else split_sentences
    for review in reviews:
        reading = read(nlp.make_doc(review), segmenter)
        for (first, last), heading in zip(reading.segments, reading.headings):
            own = review[reading.starts[first] : reading.ends[last - 1]]
            is_heading = own.endswith((":", "：")) and is_verdict_heading(own)
            sentence = _BLANKS.sub(" ", f"{heading} {own}").strip()
            if not is_heading and len(sentence) <= MAX_LENGTH:
                yield sentence
