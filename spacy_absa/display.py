"""Drawing a Doc's results with displaCy."""

from collections.abc import Iterable
from html import escape
from typing import Any

from spacy import displacy
from spacy.tokens import Doc

from .annotations import Opinion, Triple
from .records import CONFLICT

COLORS = {"positive": "#bfe0f7", "negative": "#f9c9bf", CONFLICT: "#f7e3a1"}
NO_COLOR = "#e2e5e9"

Block = dict[str, Any]
# What to mark, its label, its polarity, and the plain text that follows it.
Line = tuple[str, str, str | None, str]


def render(doc: Doc, *, jupyter: bool | None = None, page: bool = False) -> str | None:
    """Draw the text with its terms and opinion words, and list the other findings.

    In a notebook this displays them. Elsewhere, or with `jupyter=False`, it returns
    HTML: a fragment, or a whole document with `page=True`.
    """
    lists = {
        "Triples": [_triple_line(triple) for triple in doc._.absa_triples or ()],
        "Categories": [_triple_line(triple) for triple in doc._.absa_categories or ()],
        "Opinions": [_opinion_line(opinion) for opinion in doc._.absa_opinions or ()],
    }
    blocks = [_text_block(doc)]
    blocks += [_list_block(title, lines) for title, lines in lists.items() if lines]
    return displacy.render(blocks, style="ent", manual=True, jupyter=jupyter, page=page)


def _text_block(doc: Doc) -> Block:
    opinions = doc._.absa_opinions or ()
    candidates = [
        *(
            (t.span, _verdict(t.polarity, t.score), t.polarity)
            for t in doc._.absa_terms or ()
        ),
        *((o.term, _verdict(o.polarity, o.score), o.polarity) for o in opinions),
        *((o.opinion, "opinion", None) for o in opinions),
    ]
    # displaCy repeats the text of marks that overlap, so the first one wins.
    taken: set[int] = set()
    marks = []
    for span, label, polarity in candidates:
        if span is not None and taken.isdisjoint(range(span.start, span.end)):
            taken.update(range(span.start, span.end))
            marks.append(_mark(span.start_char, span.end_char, label, polarity))
    direction = doc.vocab.writing_system.get("direction", "ltr")
    settings = {"lang": doc.lang_, "direction": direction}
    return {"text": doc.text, "ents": marks, "settings": settings}


def _list_block(title: str, lines: Iterable[Line]) -> Block:
    text, marks = f"{title}:", []
    for marked, label, polarity, rest in lines:
        start = len(text) + 1
        marks.append(_mark(start, start + len(marked), label, polarity))
        text += f"\n{marked} {rest}"
    return {"text": text, "ents": marks}


def _triple_line(triple: Triple) -> Line:
    words = ", ".join(span.text for span, _ in triple.evidence)
    label = _verdict(triple.polarity, triple.score)
    return triple.category, label, triple.polarity, words and f"evidence: {words}"


def _opinion_line(opinion: Opinion) -> Line:
    ends = (opinion.term, opinion.opinion)
    link = " → ".join("(implicit)" if span is None else span.text for span in ends)
    label = _verdict(opinion.polarity, opinion.score)
    return link, label, opinion.polarity, opinion.category or ""


def _verdict(polarity: str | None, score: float | None) -> str:
    name = polarity or "not mentioned"
    return name if score is None else f"{name} {score:.2f}"


def _mark(start: int, end: int, label: str, polarity: str | None) -> dict[str, Any]:
    # displaCy escapes text but not labels, and polarities come from users' data.
    color = COLORS.get(polarity or "", NO_COLOR)
    return {"start": start, "end": end, "label": escape(label), "params": {"bg": color}}
