"""Headings such as "Cons:", which give the verdict on the items under them."""

import re

from ..nn.ranges import Range
from .kinds import LINE_ENDS, WORDS, Kind, kind_of

_VERDICT = (
    r"(?:the |what (?:i|we|you) )?(?:pros?|cons?|(?:dis|did ?n[o']t )?like[ds]?"
    r"|loved|hated|good|bad|best|worst|positives?|negatives?|plus(?:es)?|minus(?:es)?"
    r"|(?:dis)?advantages?|(?:up|down)sides?|strengths|weaknesses|drawbacks?"
    r"|(?:high|low)lights|complaints|(?:could|to) improve"
    r"|contras?|(?:des)?ventajas|avantages|inconvénients|vorteile|nachteile|prós"
    r"|contro|voordelen|nadelen|плюсы|минусы|достоинства|недостатки|ưu điểm"
    r"|nhược điểm|优点|缺点|良い点|悪い点)(?: points| things| bits)?"
)
_INLINE_HEADING = re.compile(rf"\b({_VERDICT}) ?[:：]", re.IGNORECASE)
_BARE_HEADING = re.compile(rf"\W*({_VERDICT})[\s*:：-]*", re.IGNORECASE)
# The start of another part of the review.
_NEW_PART = re.compile(
    r"\W*(?:(?:\w+ ){0,2}\w+ ?[:：](?!\d)|(?:overall|all in all|in summary)\b)",
    re.IGNORECASE,
)
MAX_HEADING_LENGTH = 40


def is_verdict_heading(line: str) -> bool:
    return len(line) <= MAX_HEADING_LENGTH and bool(_BARE_HEADING.fullmatch(line))


def find_headings(tokens: list[str], segments: list[Range]) -> list[str]:
    """For each segment, the heading in an earlier one that governs it, or "".

    A heading holds until its paragraph ends or another part begins.
    """
    if len(segments) < 2:
        return [""] * len(segments)
    headings = []
    current = ""
    for start, end in segments:
        text = "".join(tokens[start:end])
        if is_verdict_heading(text) and _is_set_off(tokens[start:end]):
            headings.append("")
            current = text.strip().strip("*:：- ")
            continue
        if _NEW_PART.match(text):
            current = ""
        headings.append(current and f"{current}:")
        if inline := _INLINE_HEADING.findall(text):
            current = inline[-1]
        if _ends_paragraph(tokens[start:end]):
            current = ""
    return headings


def _is_set_off(tokens: list[str]) -> bool:
    """By a colon, or by a line of its own if it cannot be a verdict in itself."""
    kinds = [kind_of(token) for token in tokens]
    is_label = "".join(tokens).strip("*- \r\n\u2028").lower().endswith("s")
    return Kind.COLON in kinds or (is_label and kinds[-1] in LINE_ENDS)


def _ends_paragraph(tokens: list[str]) -> bool:
    line_ends = []
    for kind in map(kind_of, reversed(tokens)):
        if kind in WORDS:
            break
        if kind in LINE_ENDS:
            line_ends.append(kind)
    return len(line_ends) > 1 or Kind.PARAGRAPH in line_ends
