"""The lessons, and the examination at their end."""

import copy
import math
import random
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import cycle, islice
from typing import Any, NamedTuple

from spacy.language import Language
from spacy.tokens import Doc
from spacy.training import Example
from spacy.training.batchers import minibatch_by_words

from ..annotations import get_record
from ..heads import ENCODER, HEADS
from ..models.listener import board
from ..records import LABEL_KEYS, Record
from ..text.language import known_languages, other_language
from ..training.corpus import make_examples
from ..training.evaluation import evaluate
from ..training.optimizer import build_optimizer
from ..training.outputs import DISTILLED
from .student import heads_of

# No run of a sensible length reads more, so a larger input is sampled.
MAX_TEXTS = 100_000
MIN_TEXTS = 20
MAX_HELD_OUT = 500
BATCH_TOKENS = 450
POOLED_BATCHES = 8
EPOCHS, MIN_STEPS, MAX_STEPS = 3, 200, 4000
HEAD_LEARN_RATE, LEARN_RATE, ADAPTER_LEARN_RATE = 0.001, 0.0002, 0.0007
# With labelled texts, every step of this many is on them.
LABELLED_EVERY = 4
_NO_HEAD = -1  # a reader that never comes, so that the teacher's vectors are kept


class Outcome(NamedTuple):
    agreement: dict[str, float]  # the student's F1s, with the teacher as the gold
    speed_up: float


def sample_texts(
    teacher: Language, texts: Iterable[str]
) -> tuple[list[str], list[str]]:
    """Texts to learn from and texts to hold out, from one pass in bounded memory."""
    rng = random.Random(0)
    reservoir: list[str] = []
    for n_seen, text in enumerate(filter(str.strip, texts)):
        if n_seen < MAX_TEXTS:
            reservoir.append(text)
        elif (place := rng.randint(0, n_seen)) < MAX_TEXTS:
            reservoir[place] = text
    known = known_languages(teacher)
    distinct = [
        text
        for text in dict.fromkeys(reservoir)
        if not (known and other_language(text, known))
    ]
    if len(distinct) < MIN_TEXTS:
        raise ValueError(
            f"There are only {len(distinct)} different reviews in the teacher's "
            f"languages. Distilling needs {MIN_TEXTS}, and does well with thousands."
        )
    rng.shuffle(distinct)
    n_held_out = min(MAX_HELD_OUT, len(distinct) // 10)
    return distinct[n_held_out:], distinct[:n_held_out]


def count_steps(texts: Sequence[str]) -> int:
    n_tokens = sum(map(len, texts)) / 4.5
    return min(MAX_STEPS, max(MIN_STEPS, math.ceil(EPOCHS * n_tokens / BATCH_TOKENS)))


def distill(
    teacher: Language,
    student: Language,
    records: Sequence[Record],
    steps: int,
    *,
    labelled: Sequence[Record] = (),
    progress: Callable[[], Any] = lambda: None,
) -> None:
    """`records` have a `text`, and may have `queries` for topics of their own."""
    # It learns the teacher's probabilities, so the teacher's thresholds suit it too.
    for name, head in heads_of(teacher).items():
        heads_of(student)[name].cfg = copy.deepcopy(head.cfg)
    for key in teacher.meta.keys() & {"absa_languages", "notes"}:
        student.meta[key] = teacher.meta[key]
    student.meta["description"] = DISTILLED
    encoder: Any = student.get_pipe(ENCODER)
    has_adapters = encoder.model.shims[0].adapter_rank
    rate = ADAPTER_LEARN_RATE if has_adapters else LEARN_RATE
    optimizer = build_optimizer(steps, HEAD_LEARN_RATE, encoder_learn_rate=rate)
    lessons = _lessons(teacher, records)
    gold = random.sample(make_examples(student, labelled), len(labelled))
    gold_batches = cycle(minibatch_by_words(gold, BATCH_TOKENS))
    for step in range(1, steps + 1):
        if gold and step % LABELLED_EVERY == 0:
            student.update(next(gold_batches), sgd=optimizer)
        else:
            examples = next(lessons)
            beliefs = {
                name: {"beliefs": head.beliefs(examples)}
                for name, head in heads_of(teacher).items()
            }
            student.update(examples, sgd=optimizer, component_cfg=beliefs)
        optimizer.step_schedules()
        progress()


def _lessons(teacher: Language, records: Sequence[Record]) -> Iterator[list[Example]]:
    """Batches of similar length, with the teacher's findings as their gold."""
    encoder: Any = teacher.get_pipe(ENCODER)
    docs = (_make_doc(teacher, record) for record in _shuffled_for_ever(records))
    for pool in minibatch_by_words(docs, POOLED_BATCHES * BATCH_TOKENS):
        pool.sort(key=len)
        revision = encoder.model.attrs["revision"]
        board.post(pool, encoder.predict(pool), revision, {_NO_HEAD})
        for head in heads_of(teacher).values():
            head.set_annotations(pool, head.predict(pool))
        for doc in pool:
            # Names that were not asked about are not thereby absent.
            doc._.absa = {**get_record(doc), "partial": ["categories"]}
        batches = list(minibatch_by_words(pool, BATCH_TOKENS))
        random.shuffle(batches)
        yield from ([Example(doc, doc) for doc in batch] for batch in batches)


def _shuffled_for_ever(records: Sequence[Record]) -> Iterator[Record]:
    while True:
        yield from random.sample(records, len(records))


def _make_doc(nlp: Language, record: Record) -> Doc:
    doc = nlp.make_doc(record["text"])
    doc._.absa = {"queries": record.get("queries", {})}
    return doc


def examine(teacher: Language, student: Language, texts: Sequence[str]) -> Outcome:
    found, slow = _timed(teacher, texts)
    _, fast = _timed(student, texts)
    records = [
        {"text": text} | {key: own[key] for key in LABEL_KEYS if key in own}
        for text, own in zip(texts, found)
    ]
    scores, _ = evaluate(student, records)
    agreement = {x.key: scores[x.score] for x in HEADS.values() if x.score in scores}
    return Outcome(agreement, slow / fast)


def _timed(nlp: Language, texts: Sequence[str]) -> tuple[list[Record], float]:
    list(nlp.pipe(islice(texts, 8)))  # which encodes the topics
    start = time.perf_counter()
    found = [get_record(doc) for doc in nlp.pipe(texts)]
    return found, time.perf_counter() - start
