"""Each source of the ready-made pipelines' training data, as labelled sentences.

In these records, `categories` holds the keys of a topic list, and `source` says
which. `mixture` puts the keys into words.
"""

import ast
import json
import re
import zipfile
from collections.abc import Iterator
from functools import cache
from importlib.resources import files

from spacy.language import Language

from ..data.corpora import CORPORA, fetch
from ..data.labelled.formats import read_labelled
from ..data.labelled.spacing import join_punctuation
from ..data.splits import text_key
from ..languages import blank
from ..records import Item, Record, category_fields, merge_terms
from ..text.cutting import cut_record, sentence_offsets

_ROAST_DOMAINS = ("amazon_ff", "coursera", "hotels", "phones_eng")
_ROAST_SPACES = re.compile(
    r"(?<=\w) (?=['’] (?:t|s|m|d|re|ve|ll)\b)|(?<=\w ['’]) (?=(?:t|s|m|d|re|ve|ll)\b)"
    r"|(?<=\d [.,]) (?=\d)| (?=[.,!?;:%)/])|(?<=[($/]) | (?=- )|(?<= -) "
)
_CEBAB_ASPECTS = ("food", "service", "ambiance", "noise")


@cache
def topic_lists() -> dict[str, dict[str, Item]]:
    """For each trade and public set, each topic's `wordings` and `description`."""
    assets = files("spacy_absa.assets")
    paths = assets / "everyday" / "topics.json", assets / "mixture" / "topics.json"
    return {k: v for path in paths for k, v in json.loads(path.read_bytes()).items()}


@cache
def _blank(lang: str) -> Language:
    return blank(lang)


def everyday(path: str, lang: str = "en") -> Iterator[Record]:
    trade = path.rpartition("/")[2].removesuffix(".jsonl")
    for review in read_labelled(fetch(path)).records:
        yield from _sentences(review | {"source": trade}, lang)


def mams(split: str) -> Iterator[Record]:
    """Its term and category sets share texts, but not their splits."""
    categories = {
        text_key(record): record["triples"]
        for (path,) in CORPORA["mams-acsa"].files.values()
        for record in read_labelled(fetch(path)).records
    }
    for record in read_labelled(fetch(CORPORA["mams"].files[split][0])).records:
        if triples := categories.get(text_key(record)):
            record |= {"source": "mams", "categories": _as_topics("mams", triples)}
        yield record


def dmaste(split: str) -> Iterator[Record]:
    for path in CORPORA["dmaste"].files[split]:
        # Its books are also in the sets that the pipelines are measured on.
        for review in read_labelled(fetch(path)).records if "book" not in path else ():
            for record in _sentences(review):
                if terms := record["terms"]:
                    plain = join_punctuation({"text": record["text"], "terms": terms})
                    yield _polarity_only(plain)


def tsa_md(split: str) -> Iterator[Record]:
    for row in json.loads(fetch(f"tsa-md/TSA-MD.{split}.json").read_bytes()):
        terms = [
            {
                "start": target["location"]["begin"],
                "end": target["location"]["end"],
                "polarity": target["sentiment"],
            }
            for target in row["targets"]
            if target["sentiment"] in ("positive", "negative")
        ]
        if terms:
            yield _polarity_only({"text": row["text"], "terms": terms})


def cebab(split: str) -> Iterator[Record]:
    name = "train_inclusive" if split == "train" else split
    with zipfile.ZipFile(fetch("cebab/CEBaB-v1.1.zip")) as archive:
        rows = json.loads(archive.read(f"CEBaB-v1.1/{name}.json"))
    for row in rows:
        votes = {a: row[f"{a}_aspect_majority"].lower() for a in _CEBAB_ASPECTS}
        if set(votes.values()) <= {"positive", "negative", "unknown"}:
            items = [
                {"entity": aspect, "polarity": vote}
                for aspect, vote in votes.items()
                if vote != "unknown"
            ]
            topics = _as_topics("cebab", items)
            yield {"text": row["description"], "source": "cebab", "categories": topics}


def roast(split: str) -> Iterator[Record]:
    for domain in _ROAST_DOMAINS:
        for line in fetch(f"roast/{domain}/{split}.txt").read_text("utf-8").split("\n"):
            if line:
                text, _, quads = line.rpartition("####")
                yield from _roast_review(domain, text, ast.literal_eval(quads))


def _roast_review(domain: str, text: str, quads: list[list[str]]) -> list[Record]:
    """ROAST has no offsets, so a label goes where its opinion words are. If one
    cannot be placed, no sentence is known to be complete, and none is used."""
    source = f"roast-{domain}"
    review = {"text": _ROAST_SPACES.sub("", text), "source": source}
    records: list[Record] = [
        r | {"terms": [], "categories": []} for r in _sentences(review)
    ]
    for term, category, polarity, opinion in quads:
        term, opinion = (_ROAST_SPACES.sub("", words) for words in (term, opinion))
        clue = term if opinion == "NULL" else opinion
        places = [record for record in records if clue in record["text"]]
        if len(places) > 1:
            places = [record for record in places if term in record["text"]]
        if len(places) != 1 or polarity not in ("positive", "negative", "neutral"):
            return []
        (record,) = places
        item = {"entity": category, "polarity": polarity}
        record["categories"] += _as_topics(source, [item])
        found = list(re.finditer(rf"(?<!\w){re.escape(term)}(?!\w)", record["text"]))
        if len(found) == 1:
            span = {"start": found[0].start(), "end": found[0].end()}
            record["terms"].append(span | {"polarity": polarity})
    # Many of its sentences with no label do have an opinion. The first seldom has one
    # about a topic.
    return [
        _polarity_only(record)
        for record in records
        if record["terms"] or record["categories"] or record is records[0]
    ]


def _sentences(review: Record, lang: str = "en") -> Iterator[Record]:
    return cut_record(review, sentence_offsets(_blank(lang)(review["text"])))


def _as_topics(source: str, items: list[Item]) -> list[Item]:
    """The topics of a public set whose `categories` pattern the items match."""
    return [
        category_fields(name) | {"polarity": item["polarity"]}
        for item in items
        for name, topic in topic_lists()[source].items()
        if re.fullmatch(topic["categories"], item["entity"])
    ]


def _polarity_only(record: Record) -> Record:
    """For sets with another idea of a term: only those with an opinion, and "this
    product" among them. They must not teach the tagger."""
    terms = [term | {"polarity_only": True} for term in merge_terms(record["terms"])]
    return record | {"terms": terms, "partial": ["terms"]}
