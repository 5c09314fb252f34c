from collections.abc import Iterable, Iterator
from functools import lru_cache
from itertools import repeat

from spacy.lang.en.stop_words import STOP_WORDS

from ..models.batch import Batch
from ..nn.ranges import Evidence
from ..records import Item
from ..text.reading import is_word

N_SHOWN = 3
# Of the strongest weight. Softmax leaves some on every word, and that means nothing.
MIN_SHARE = 0.6
# English only: other languages' lists have words such as "good" and "fast" in them.
_FUNCTION_WORDS = STOP_WORDS - {"not", "n't", "never", "no", "too", "well", "must"}


@lru_cache(maxsize=1 << 13)
def _is_telling(word: str) -> bool:
    return is_word(word) and word.lower() not in _FUNCTION_WORDS


def evidence_items(
    batch: Batch, evidence: Evidence, subjects: Iterable[list[int]] = repeat([0, 0])
) -> Iterator[list[Item]]:
    """For each item, the most attended content words outside its `subjects` rows."""
    words, starts, ends = batch.words, batch.starts, batch.ends
    weights = evidence.weights.cpu().double().round(decimals=4).tolist()
    for rows, own, (start, end) in zip(evidence.rows.tolist(), weights, subjects):
        telling = [
            (row, weight)
            for row, weight in zip(rows, own)
            if weight and not start <= row < end and _is_telling(words[row])
        ]
        yield [
            {"start": starts[row], "end": ends[row], "weight": weight}
            for row, weight in telling[:N_SHOWN]
            if weight >= MIN_SHARE * telling[0][1]
        ]
