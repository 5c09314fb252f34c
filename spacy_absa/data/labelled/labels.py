"""What every reader shares: spans, polarities, and records made from linked labels."""

import re
import unicodedata
from collections import Counter
from collections.abc import Collection, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from reprlib import repr as short
from typing import Any

from ...limits import MAX_TEXT_LENGTH
from ...records import (
    CONFLICT,
    LABEL_KEYS,
    Item,
    Offsets,
    Record,
    category_fields,
    merge_terms,
)

Notes = Counter[str]

# Thai, Lao, Myanmar, Khmer, Chinese and Japanese, as ranges for a character class.
UNSPACED = r"\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3000-\u9fff\uff00-\uffef"
_ABBREVIATIONS = {"pos": "positive", "neg": "negative", "neu": "neutral"}
# What a word goes on with. Scripts that are written without spaces have no such edges.
_LETTER = re.compile(rf"[^\W{UNSPACED}]|[\u0300-\u036f]")
_MAX_PROBLEMS = 1_000
_SIGNS = {"1": "positive", "+1": "positive", "-1": "negative", "0": "neutral"}


@dataclass
class LabelledFile:
    """A file's records, what its format implies, and a count of each kind of repair."""

    records: list[Record] = field(default_factory=list)
    notes: Notes = field(default_factory=Counter)
    lang: str | None = None
    unit: str | None = None


@contextmanager
def located(place: str) -> Iterator[None]:
    """Say where in the input a ValueError arose."""
    try:
        yield
    except ValueError as error:
        raise ValueError(f"{place}: {error}") from None


class Problems:
    """Gathers what is wrong with a file's rows, and raises it all on leaving."""

    def __init__(self, path: Path) -> None:
        self._path = path
        self._lines: list[str] = []
        self._count = 0

    def __enter__(self) -> "Problems":
        return self

    def __exit__(self, kind: type | None, *_: object) -> None:
        if self._count and kind is None:
            more = self._count - len(self._lines)
            rest = [f"and {more:,} more."] if more else []
            raise ValueError("\n".join(self._lines + rest))

    @contextmanager
    def at(self, place: str) -> Iterator[None]:
        """Note a ValueError with its place, such as "row 3", and go on."""
        try:
            yield
        except ValueError as error:
            self._count += 1
            if self._count <= _MAX_PROBLEMS:
                self._lines.append(f"{self._path}, {place}: {error}")


def check_length(length: int) -> None:
    if length > MAX_TEXT_LENGTH:
        raise ValueError(f"the text is over {MAX_TEXT_LENGTH:,} characters. Split it.")


def check_text(text: Any) -> str:
    if not isinstance(text, str) or not text.strip():
        raise ValueError(f"the text is {short(text)}. Give the text that was labelled.")
    check_length(len(text))
    if re.search("[\ud800-\udfff]", text):
        raise ValueError("the text has half of a surrogate pair. Remove it.")
    return text


def read_polarity(value: Any, *, signed: bool = False) -> str:
    """A polarity in lower case. `signed` says that the file uses -1, 0 and 1."""
    name = unicodedata.normalize("NFKC", "" if value is None else str(value))
    name = " ".join(name.lower().split()).rstrip(". ")
    if signed and name in _SIGNS:
        return _SIGNS[name]
    if not name:
        raise ValueError("the polarity is missing. Add one, such as positive.")
    if not (
        isinstance(value, str) and name.isprintable() and re.search(r"[^\W\d]", name)
    ):
        raise ValueError(
            f"the polarity {short(value)} is ambiguous. "
            "Use words, such as positive, negative and neutral."
        )
    return _ABBREVIATIONS.get(name, name)


def read_category(name: str) -> Item:
    """`entity` and `attribute` from a name such as `FOOD#QUALITY`, or from a blank."""
    parts = [" ".join(part.split()) for part in name.split("#", 1)]
    if not all(map(str.isprintable, parts)) or (any(parts) and not parts[0]):
        raise ValueError(f"{short(name)} is not a category like FOOD or FOOD#QUALITY.")
    return category_fields("#".join(filter(None, parts)))


def read_topic(name: str) -> Item:
    """As `read_category`, but a name such as "C#" or "#1 fit" stays whole."""
    name = name.strip()
    if re.fullmatch(r"[^#]*[^#\s]#[^#\s][^#]*", name):
        return category_fields(name)
    return {"entity": name or None, "attribute": None}


def is_offset(value: Any) -> bool:
    return type(value) is int or (type(value) is float and value.is_integer())


def read_offset(value: Any) -> int:
    if is_offset(value):
        return int(value)
    raise ValueError(f"`start` and `end` must be whole numbers, not {short(value)}.")


def same_words(one: str, other: str) -> bool:
    """Whether they differ only in case, spacing and how accents are encoded."""

    def fold(words: str) -> list[str]:
        # Turkish pairs İ with i, and I with ı.
        words = unicodedata.normalize("NFC", words).replace("İ", "i").replace("ı", "i")
        return words.lower().split()

    return one == other or fold(one) == fold(other)


def cuts_word(text: str, index: int) -> bool:
    """Whether a span that starts or ends at `index` does so inside a word."""
    return bool(index and _LETTER.match(text, index - 1) and _LETTER.match(text, index))


def make_span(text: str, start: int, end: int, words: str | None = None) -> Item:
    """Checked offsets, less any white space at the edges. They must hold `words`."""
    if not 0 <= start < end <= len(text) or text[start:end].isspace():
        raise ValueError(
            f"offsets {start}-{end} mark nothing in a text of {len(text)} characters. "
            "Count from 0, and end after the last character."
        )
    found = text[start:end]
    if words is not None and not same_words(found, words):
        raise ValueError(
            f"offsets {start}-{end} hold {short(found)}, not {short(words)}. "
            "Correct the offsets, or leave them out."
        )
    start += len(found) - len(found.lstrip())
    return {"start": start, "end": start + len(found.strip())}


def whole_words(text: str, words: str) -> list[Offsets]:
    """Where `words` stand in any letter case, but not "rice" in "price"."""
    forms = {words, *(unicodedata.normalize(form, words) for form in ("NFC", "NFD"))}
    spans = set()
    for form in forms:
        # The edges are checked apart: `_LETTER` takes milliseconds to compile.
        pattern = re.compile(r"\s+".join(map(re.escape, form.split())), re.IGNORECASE)
        position = 0
        while position < len(text) and (match := pattern.search(text, position)):
            position = match.start() + 1
            if not (cuts_word(text, match.start()) or cuts_word(text, match.end())):
                spans.add(match.span())
                position = max(position, match.end())
    return sorted(spans)


def find_span(text: str, words: str) -> Item:
    """The one place where `words` stand in the text."""
    spans = whole_words(text, words)
    if not spans:
        raise ValueError(
            f"{short(words)} is not in the text as whole words. "
            "Spell it as the text does, or give its offsets."
        )
    if len(spans) > 1:
        choices = " or ".join(f"{start}-{end}" for start, end in spans[:5])
        raise ValueError(
            f"{short(words)} is in the text {len(spans)} times. "
            f"Give its offsets: {choices}."
        )
    return make_span(text, *spans[0])


def distinct(items: Iterable[Item]) -> list[Item]:
    return list({repr(item): item for item in items}.values())


def distinct_terms(terms: list[Item], notes: Notes) -> list[Item]:
    """`merge_terms`, counting the conflicts that it makes."""
    merged = merge_terms(terms)
    given = {(t["start"], t["end"]) for t in terms if t["polarity"] == CONFLICT}
    made = sum(term["polarity"] == CONFLICT for term in merged) - len(given)
    notes["terms with disagreeing polarities, now `conflict`"] += made
    return merged


def linked_record(
    text: str, links: list[Item], keys: Collection[str], notes: Notes
) -> Record:
    """A record with the lists named in `keys`, all derived from linked labels.

    Each link has the form of an `opinions` item.
    """
    opinions = distinct(links)
    notes["repeated labels, kept once"] += len(links) - len(opinions)
    terms = [{**o["term"], "polarity": o["polarity"]} for o in opinions if o["term"]]
    triples = distinct(
        {key: opinion[key] for key in ("entity", "attribute", "polarity")}
        for opinion in opinions
        if opinion["entity"]
    )
    lists = {
        "terms": distinct_terms(terms, notes),
        "triples": triples,
        "opinions": opinions,
    }
    return {"text": check_text(text)} | {k: v for k, v in lists.items() if k in keys}


def labels_of(record: Record) -> Iterator[tuple[str, Item]]:
    """Each label of a record, with the key of its list."""
    return ((key, item) for key in LABEL_KEYS for item in record.get(key, ()))
