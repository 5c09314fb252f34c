"""Decides which stretches of a Doc are read on their own."""

from collections.abc import Callable, Iterator
from itertools import pairwise
from typing import Literal

from spacy.tokens import Doc
from spacy.util import registry

from ..nn.ranges import Range
from .headings import MAX_HEADING_LENGTH, is_verdict_heading
from .kinds import LINE_ENDS, STOPS, WORDS, Kind, kind_of
from .markup import spell_tokens

# Gives ranges of tokens, in order. Tokens between them are not read.
Segmenter = Callable[[Doc], list[Range]]
Unit = Literal["sentence", "text"]

# Those that spaCy's tokenizer parts from their dot.
_ABBREVIATIONS = frozenset(
    {"etc", "oz", "lb", "lbs", "ft", "sq", "approx", "appx", "min", "mins", "hr", "hrs"}
    | {"incl", "esp", "appt", "apt", "dept", "vs", "mo", "yr", "yrs", "wk", "wks", "pt"}
    | {"tbsp", "tsp", "qt", "max", "avg", "asst", "mgr", "mgmt", "acct", "ave", "dr"}
)
_WRAPPED_LINE_LENGTH = 8
_MAX_ANSWER_WORDS = 8


@registry.misc("spacy-absa.Segmenter.v1")
def build_segmenter(unit: Unit = "sentence") -> Segmenter:
    """Split at sentences and list items, or not at all. The Doc's own sentence
    boundaries are neither read nor set."""
    return split_sentences if unit == "sentence" else keep_whole


def keep_whole(doc: Doc) -> list[Range]:
    return [(0, len(doc))]


def split_sentences(doc: Doc) -> list[Range]:
    tokens = spell_tokens(doc)
    kinds = [kind_of(token) for token in tokens]
    ends = {*_sentence_ends(tokens, kinds), *_line_ends(kinds)}
    # Punctuation and emoji with no word of their own stay with their neighbour.
    bounds = pairwise([0, *sorted(ends), len(kinds)])
    starts = [start for start, end in bounds if _count_words(kinds[start:end])]
    if not starts:
        return [(0, len(kinds))] if Kind.EMOJI in kinds else []
    segments: list[Range] = []
    awaits_answer = False
    for start, end in pairwise([0, *starts[1:], len(kinds)]):
        asks = _awaits_answer(tokens[start:end], kinds[start:end])
        is_short = _count_words(kinds[start:end]) <= _MAX_ANSWER_WORDS
        is_heading = is_verdict_heading("".join(tokens[start:end]))
        if awaits_answer and is_short and not asks and not is_heading:
            segments[-1] = segments[-1][0], end
        else:
            segments.append((start + _marker_length(kinds[start:end]), end))
        awaits_answer = asks
    return segments


def _count_words(kinds: list[Kind]) -> int:
    return sum(map(kinds.count, WORDS))


def _sentence_ends(tokens: list[str], kinds: list[Kind]) -> Iterator[int]:
    # With a line's end on both sides, every token has neighbours: index -1 is one.
    kinds = [*kinds, Kind.BREAK]
    end = 0
    for stop in [i for i, kind in enumerate(kinds) if kind in STOPS]:
        if stop < end:
            continue
        end = stop + 1
        while kinds[end] in (*STOPS, Kind.CLOSER, Kind.EMOJI) or (
            kinds[end] is Kind.QUOTE and kinds[end + 1] in LINE_ENDS
        ):
            end += 1
        numbers_an_item = kinds[stop - 1] is Kind.NUMBER and (
            stop == 1 or kinds[stop - 2] in LINE_ENDS
        )
        goes_on = kinds[end] in (Kind.WORD, Kind.NUMBER, Kind.OTHER) and _is_pause(
            tokens[stop - 1], tokens[stop:end], kinds[end]
        )
        if not numbers_an_item and not goes_on:
            yield end


def _is_pause(before: str, marks: list[str], following: Kind) -> bool:
    """Whether some stops lie inside a sentence, given that no capital follows."""
    if marks[0].strip() == "." and before.lower() in _ABBREVIATIONS:
        return True
    if following is Kind.OTHER:
        return False
    is_inside_word = marks == ["."]
    is_ellipsis = marks[:3] == [". "] * 3
    closes_aside = following is Kind.WORD and kind_of(marks[-1]) is Kind.CLOSER
    return is_inside_word or is_ellipsis or closes_aside


def _line_ends(kinds: list[Kind]) -> Iterator[int]:
    """The line breaks that end something, unlike those of a wrapped sentence."""
    breaks = [i for i, kind in enumerate(kinds) if kind in LINE_ENDS]
    lines = [kinds[a + 1 : b] for a, b in pairwise([-1, *breaks, len(kinds)])]
    for index, (line, following) in zip(breaks, pairwise(lines)):
        could_go_on = (
            kinds[index] is Kind.NEWLINE
            and following[:1] == [Kind.WORD]
            and line[-1:] != [Kind.COLON]
            and not _is_list_item(line)
        )
        # A list has several short lines with no stop in them.
        is_prose = (
            len(lines) == 2
            or len(line) >= _WRAPPED_LINE_LENGTH
            or any(stop in following for stop in STOPS)
        )
        if not (could_go_on and is_prose):
            yield index + 1


def _is_list_item(line: list[Kind]) -> bool:
    match [kind for kind in line if kind is not Kind.SPACE]:
        case [Kind.BULLET | Kind.EMOJI, *_]:
            return True
        case [Kind.NUMBER, Kind.CLOSER | Kind.STOP | Kind.DOT, *_]:
            return True
    return False


def _marker_length(kinds: list[Kind]) -> int:
    """The tokens of a bullet or an item's number, which say nothing."""
    indent = next(i for i, kind in enumerate(kinds) if kind is not Kind.SPACE)
    match kinds[indent : indent + 3]:
        case [Kind.BULLET, Kind.WORD | Kind.CAPITALISED, *_]:
            return indent + 1
        case [Kind.NUMBER, Kind.CLOSER | Kind.STOP, Kind.WORD | Kind.CAPITALISED]:
            return indent + 2
    return 0


def _awaits_answer(tokens: list[str], kinds: list[Kind]) -> bool:
    """Whether it is a question, or a subject such as "Service:" on its own line."""
    text = "".join(tokens).rstrip()
    if text.endswith((":", "：")):
        return len(text) <= MAX_HEADING_LENGTH and not is_verdict_heading(text)
    return text.rstrip("!").endswith(("?", "？")) and kinds[-1] is not Kind.PARAGRAPH
