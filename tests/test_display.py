import re
import sys
from html import unescape
from types import SimpleNamespace

import pytest
from spacy.tokens import Doc
from spacy.vocab import Vocab

from spacy_absa.display import COLORS, render

PIZZA, COLD = {"start": 0, "end": 5}, {"start": 10, "end": 14}
FOOD = {"entity": "FOOD", "attribute": "QUALITY", "polarity": "negative"}


def make_doc(text, **record):
    words = text.split()
    doc = Doc(Vocab(), words=words)
    doc._.absa = record or None
    return doc


def visible(html):
    return " ".join(unescape(re.sub("<[^>]*>", " ", html)).split())


def test_every_kind_of_finding_is_drawn():
    doc = make_doc(
        "Pizza was cold",
        terms=[{**PIZZA, "polarity": "negative", "score": 0.912}],
        triples=[{**FOOD, "evidence": [{**COLD, "weight": 0.7}]}],
        categories=[{"entity": "service", "attribute": None, "polarity": None}],
        opinions=[
            {"term": PIZZA, "opinion": COLD, **FOOD},
            {"term": None, "opinion": COLD, "polarity": "negative"},
        ],
    )
    html = render(doc)
    assert visible(html) == (
        "Pizza negative 0.91 was cold opinion "
        "Triples: FOOD#QUALITY negative evidence: cold "
        "Categories: service not mentioned "
        "Opinions: Pizza → cold negative FOOD#QUALITY (implicit) → cold negative"
    )
    assert html.count(COLORS["negative"]) == 4


@pytest.mark.parametrize("text", ["", "Nothing here"])
def test_a_doc_without_findings_is_its_text(text):
    assert visible(render(make_doc(text))) == text


def test_text_and_labels_stay_text():
    item = {"entity": "<i>", "polarity": "<u>", "start": 0, "end": 3}
    doc = make_doc("<b> &amp; {text} <s>", terms=[item], triples=[item])
    html = render(doc)
    assert not re.search("<[bius]>", html)
    assert visible(html) == "<b> <u> &amp; {text} <s> Triples: <i> <u>"


def test_a_notebook_displays_it(monkeypatch):
    shown = []
    notebook = SimpleNamespace(HTML=str, display=shown.append)
    monkeypatch.setitem(sys.modules, "IPython.display", notebook)
    monkeypatch.setattr("spacy.displacy.is_in_jupyter", lambda: True)
    assert render(make_doc("Pizza")) is None
    assert [visible(html) for html in shown] == ["Pizza"]
