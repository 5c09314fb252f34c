"""Proposes a list of topics from what the reviews themselves blame and praise."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Unpack
from zlib import crc32

from ..files import check_output, replacing_file
from ..records import Record
from .batch import Analyzer
from .report.names import counted, fold, stem, tidy
from .report.notes import check_tally, rows_left_out
from .report.quotes import choose_quotes
from .report.sampling import Reservoir
from .report.sides import COMPLAINTS, PRAISE, SIDES, Sides
from .report.tally import Columns, Tally
from .report.topic import CATEGORIES, TERMS, Topic
from .reviews import Notify, ReadOptions, Review, read_reviews

BATCH = 64
MIN_REVIEWS = 2
OTHER_NAMES = 6
# `staff discount` joins `discount` only if that is at least this much commoner.
PARENT_RATIO = 3
HEADER = """\
# Topics proposed from {reviews}. Delete, rename or add lines, then pass this file to
# `spacy-absa analyze --topics`. A line is `name` or `name: description`.
"""
_SEAL = re.compile(rb"# Once edited, this file is not replaced\. (\w+)\n\Z")


@dataclass(eq=False)
class Candidate:
    """Terms for one thing, the commonest first, or else one general category."""

    topics: list[Topic]

    @property
    def name(self) -> str:
        # In a topics file, a colon would start a description and # a comment.
        return tidy(re.sub("[:：#]", " ", self.topics[0].name))

    def reviews(self, *sides: str) -> set[int]:
        return set().union(*(t.reviews[s] for t in self.topics for s in sides or SIDES))


def propose_topics(
    model: str | Path,
    source: Path,
    output: Path,
    *,
    limit: int = 20,
    sample: int = 2_000,
    any_language: bool = False,
    overwrite: bool = False,
    notify: Notify = lambda note: None,
    **options: Unpack[ReadOptions],
) -> list[str]:
    """Write a topics file, and return its names. `notify` is told what was read."""
    if output.is_dir():
        raise ValueError(f"--output must be a file such as topics.txt, not {output}.")
    check_output(output, is_ours=_is_unedited, inputs=[source], overwrite=overwrite)
    chosen: Reservoir[Review] = Reservoir(sample)
    for review in read_reviews(source, notify=notify, **options):
        if review.text.strip() or review.error:
            chosen.offer(review)
    records = _analysed(chosen.items, Analyzer(model, any_language=any_language))
    tally = Tally(records, Sides((), ()), Columns())
    check_tally(tally, polarities_named=True)
    for note in rows_left_out(tally):
        notify(note)
    candidates = rank_candidates(tally)
    if not candidates:
        raise ValueError(
            f"Nothing is blamed or praised in more than one review of {source}, so "
            "there are no topics to propose. Give more reviews."
        )
    text = describe(candidates[:limit], candidates[limit : 2 * limit], tally).encode()
    seal = f"# Once edited, this file is not replaced. {crc32(text):08x}\n"
    with replacing_file(output) as draft:
        draft.write_bytes(text + seal.encode())
    return [candidate.name for candidate in candidates[:limit]]


def rank_candidates(tally: Tally) -> list[Candidate]:
    """Families of terms, and the categories that reviews judge without naming them."""
    families = [f for f in _families(tally.topics[TERMS]) if _is_usable(f)]
    unnamed = _unnamed_reviews(tally, {t for family in families for t in family.topics})
    found = {fold(family.name): family for family in families}
    for category in tally.topics[CATEGORIES]:
        candidate = Candidate([category])
        is_needed = 2 * unnamed[category] > len(candidate.reviews())
        if is_needed and not category.is_overall and _is_usable(candidate):
            found.setdefault(fold(candidate.name), candidate)
    return sorted(found.values(), key=lambda c: (-len(c.reviews()), c.name))


def describe(chosen: list[Candidate], spare: list[Candidate], tally: Tally) -> str:
    stances = [(candidate.topics[0], side) for candidate in chosen for side in SIDES]
    quotes = choose_quotes(tally, stances, 1)
    lines = [HEADER.format(reviews=counted(tally.size, "review"))]
    for candidate in chosen:
        lines.append(f"# {_counts(candidate)}")
        for side, sign in ((COMPLAINTS, "-"), (PRAISE, "+")):
            lines += [
                f"# {sign} {tidy(q.text)}" for q in quotes[candidate.topics[0], side]
            ]
        lines += [candidate.name, ""]
    if spare:
        lines.append(
            "# Less common, with their reviews. To use one, copy its name above."
        )
        lines += [f"# {c.name} ({len(c.reviews()):,})" for c in spare] + [""]
    return "\n".join(lines) + "\n"


def _counts(candidate: Candidate) -> str:
    complaints, praise = (len(candidate.reviews(side)) for side in SIDES)
    names = [name for t in candidate.topics for name in (t.name, *t.other_names)]
    also = ", ".join(names[1 : OTHER_NAMES + 1])
    counts = f"{counted(len(candidate.reviews()), 'review')}: "
    counts += f"{complaints:,} with complaints, {praise:,} with praise."
    return f"{counts} Includes {also}." if also else counts


def _analysed(reviews: list[Review], analyzer: Analyzer) -> Iterator[Record]:
    for start in range(0, len(reviews), BATCH):
        yield from analyzer.records(reviews[start : start + BATCH])


def _families(terms: list[Topic]) -> list[Candidate]:
    """Join `managers` to `management`, and `senior management` too if it is rarer."""
    families: dict[tuple[str, ...], Candidate] = {}
    sizes: dict[tuple[str, ...], int] = {}
    for term in sorted(terms, key=lambda t: (-len(t.on_either_side()), t.name)):
        words, size = (
            tuple(map(stem, fold(term.name).split())),
            len(term.on_either_side()),
        )
        # In English the last word names the thing, so it has the first claim.
        parents = (words[-2:], words[-1:], words[:1])
        larger = (key for key in parents if sizes.get(key, 0) >= PARENT_RATIO * size)
        key = words if words in families else next(larger, words)
        families.setdefault(key, Candidate([])).topics.append(term)
        sizes.setdefault(key, size)
    return list(families.values())


def _is_usable(candidate: Candidate) -> bool:
    has_word = any(map(str.isalpha, candidate.name))
    return has_word and len(candidate.reviews()) >= MIN_REVIEWS


def _unnamed_reviews(tally: Tally, terms: set[Topic]) -> Counter[Topic]:
    """How many reviews judge each category in a sentence with none of `terms`."""
    reviews: dict[Topic, set[int]] = defaultdict(set)
    for review in tally.held:
        findings = list(review.findings())
        named = [f.terms[0][0] for topic, f in findings if topic in terms]
        for topic, finding in findings:
            start, end = finding.passage or (0, len(review.text))
            if topic.kind == CATEGORIES and not any(start <= at < end for at in named):
                reviews[topic].add(review.number)
    return Counter({topic: len(numbers) for topic, numbers in reviews.items()})


def _is_unedited(path: Path) -> bool:
    content = path.read_bytes()
    seal = _SEAL.search(content)
    return seal is not None and int(seal[1], 16) == crc32(content[: seal.start()])
