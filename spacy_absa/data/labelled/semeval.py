"""The XML of SemEval 2014, 2015 and 2016, which MAMS uses too."""

from pathlib import Path
from xml.etree.ElementTree import Element, ParseError

from defusedxml import DefusedXmlException, ElementTree

from ...records import Item, Record, offsets
from .labels import (
    LabelledFile,
    Notes,
    Problems,
    linked_record,
    make_span,
    read_category,
    read_polarity,
    same_words,
)
from .utf16 import to_code_points

_LABEL_TAGS = ("aspectTerm", "aspectCategory", "Opinion")


def read_semeval(path: Path) -> LabelledFile:
    root = _parse(path)
    keys = _labelled_keys(root)
    whole_reviews = root.find(".//Review/Opinions/Opinion") is not None
    result = LabelledFile(unit="text" if whole_reviews else None)
    review_of = {
        sentence: f"{path}:{review.get('rid', number)}"
        for number, review in enumerate(root.findall("Review"))
        for sentence in review.iter("sentence")
    }
    tag = "Review" if whole_reviews else "sentence"
    with Problems(path) as problems:
        for number, element in enumerate(root.iter(tag), 1):
            name = element.get("id") or element.get("rid")
            with problems.at(f"{tag} {f'with id {name}' if name else number}"):
                if element.find(f".//{tag}") is not None:
                    raise ValueError(f"it holds another <{tag}>. Close it first.")
                if not _text(element).strip():
                    result.notes[f"<{tag}> elements with no text, left out"] += 1
                    continue
                record = _record(element, keys, result.notes)
                if element in review_of:
                    record["review"] = review_of[element]
                result.records.append(record)
    if sum(len(_labels(element)) for element in root.iter(tag)) < len(_labels(root)):
        raise ValueError(f"{path} has labels outside any <{tag}>. Move them into one.")
    if keys and not result.records:
        raise ValueError(
            f"{path} has labels, but every <text> is empty. The French files of "
            "SemEval-2016 come so: fill them with the downloader in their package."
        )
    return result


def _parse(path: Path) -> Element:
    try:
        return ElementTree.parse(path).getroot()
    except DefusedXmlException:
        raise ValueError(f"{path} declares XML entities. Remove its DOCTYPE.") from None
    except (ParseError, LookupError, ValueError) as error:
        raise ValueError(f"{path} is not well-formed XML: {error}.") from None


def _labelled_keys(root: Element) -> set[str]:
    """What the file labels anywhere, it labels everywhere."""
    gives = {
        "aspectTerm": {"terms"},
        "aspectCategory": {"triples"},
        "Opinion[@category]": {"triples"},
        "Opinion[@target]": {"terms", "opinions"},
    }
    found = (keys for tag, keys in gives.items() if root.find(f".//{tag}") is not None)
    return set().union(*found)


def _labels(element: Element) -> list[Element]:
    return [child for child in element.iter() if child.tag in _LABEL_TAGS]


def _text(element: Element) -> str:
    parts = element.findall("text") or element.findall("sentences/sentence/text")
    return " ".join("".join(part.itertext()) for part in parts)


def _record(element: Element, keys: set[str], notes: Notes) -> Record:
    text = _text(element)
    links = [_link(label, text, notes) for label in _labels(element)]
    return linked_record(text, links, keys, notes)


def _link(label: Element, text: str, notes: Notes) -> Item:
    words = label.get("term", label.get("target"))
    category = read_category(label.get("category", ""))
    if words is None and not category["entity"]:
        raise ValueError(f"an <{label.tag}> has no term, target or category.")
    term = None
    # An implicit target may have any offsets.
    if words is not None and label.get("target") != "NULL":
        start, end = label.get("from", "").strip(), label.get("to", "").strip()
        if not (start.isdecimal() and end.isdecimal()):
            raise ValueError(f"{words!r} needs whole numbers as `from` and `to`.")
        term = _term(text, int(start), int(end), words, notes)
        notes["terms with white space at an edge, trimmed"] += words != words.strip()
    return {"term": term, **category, "polarity": read_polarity(label.get("polarity"))}


def _term(text: str, start: int, end: int, words: str, notes: Notes) -> Item:
    """Offsets that miss their words by one, as in the Turkish files, are mended."""
    span: Item = {"start": start, "end": end, "text": words}
    to_code_points([(text, [span])], notes)
    start, end = offsets(span)
    if end > len(text) or not same_words(text[start:end], words):
        near = {
            offsets(make_span(text, first, last))
            for first in range(max(start - 1, 0), start + 2)
            for last in range(max(end - 1, first + 1), min(end + 1, len(text)) + 1)
            if text[first:last].strip() and same_words(text[first:last], words)
        }
        if len(near) == 1:
            notes["offsets that were one out from their target, corrected"] += 1
            start, end = near.pop()
    return make_span(text, start, end, words)
