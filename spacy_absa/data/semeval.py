"""The XML of SemEval 2014, 2015 and 2016, which MAMS uses too."""

from pathlib import Path
from xml.etree.ElementTree import Element, ParseError

from defusedxml import DefusedXmlException, ElementTree

from ..records import Item, Record
from .labels import (
    LabelledFile,
    Notes,
    linked_record,
    located,
    make_span,
    read_category,
    read_polarity,
)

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
    for number, element in enumerate(root.iter(tag), 1):
        name = element.get("id") or element.get("rid")
        with located(f"{path}, {tag} {f'with id {name}' if name else number}"):
            if element.find(f".//{tag}") is not None:
                raise ValueError(f"it holds another <{tag}>. Close it first.")
            record = _record(element, keys, result.notes)
        if element in review_of:
            record["review"] = review_of[element]
        result.records.append(record)
    if sum(len(_labels(element)) for element in root.iter(tag)) < len(_labels(root)):
        raise ValueError(f"{path} has labels outside any <{tag}>. Move them into one.")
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


def _record(element: Element, keys: set[str], notes: Notes) -> Record:
    parts = element.findall("text") or element.findall("sentences/sentence/text")
    text = " ".join("".join(part.itertext()) for part in parts)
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
        term = make_span(text, int(start), int(end), words)
        notes["terms with white space at an edge, trimmed"] += words != words.strip()
    return {"term": term, **category, "polarity": read_polarity(label.get("polarity"))}
