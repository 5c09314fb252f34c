"""A rule-based stand-in for a trained pipeline, which can also fail on demand."""

import os
import re
import signal
from pathlib import Path

from spacy.language import Language

from spacy_absa.annotations import set_items

PATTERN = re.compile(r"(good|bad) (\S+)")
FOOD = {"entity": "FOOD", "attribute": "QUALITY"}


@Language.component("keyword_stub")
def keyword_stub(doc):
    text = doc.text
    if text == "raise":
        raise RuntimeError("no good")
    if text == "starve":
        raise MemoryError
    if text.startswith("kill ") and (fuse := Path(text[5:])).exists():
        fuse.unlink()
        os.kill(os.getpid(), signal.SIGKILL)
    terms, opinions = [], []
    for match in PATTERN.finditer(text):
        word, term = ({"start": match.start(n), "end": match.end(n)} for n in (1, 2))
        verdict = {"polarity": "positive" if match[1] == "good" else "negative"}
        verdict["score"] = 0.75
        terms.append({**term, **verdict, "evidence": [{**word, "weight": 1.0}]})
        opinions.append({"term": term, "opinion": word, **FOOD, **verdict})
    triples = [{**FOOD, "polarity": t["polarity"], "score": 0.5} for t in terms[:1]]
    set_items(doc, "terms", terms)
    set_items(doc, "triples", triples)
    set_items(doc, "opinions", opinions)
    return doc
