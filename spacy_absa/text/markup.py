"""What a text says once the traces of web pages and exports are taken out."""

import html
import re
import unicodedata
from collections.abc import Iterator
from functools import lru_cache

from spacy.tokens import Doc

# Unlike "\n", it cannot be the wrapping of a long line.
HARD_BREAK = "\u2028"

_MARKUP = re.compile(
    r"(?P<line_break>(?i:<br ?/?>|</?(?:p|li|div)>)|(?:\\r)?\\n)"
    r"|(?P<tag>(?i:</?(?:b|i|u|em|strong|span|ul|ol)>)|\\t)"
    r"|(?P<entity>&(?:amp;)*#?\w{1,8};)"
)
_TRANSLATED, _ORIGINAL = "(Translated by Google)", "(Original)"
_UNSEEN = re.compile(
    r"[\s\x00-\x1f\x7f-\x9f\xad\u200b-\u200f\u202a-\u202e\u2060-\u2064\ufe0f\ufeff]+"
)
_PLAIN_QUOTES = str.maketrans("‘’´“”", "'''\"\"")


def spell_characters(text: str, lang: str) -> list[str] | None:
    """What each character is read as, or None if all are read as they stand."""
    edits = [*_markup_edits(text), *_translation_edits(text, lang)]
    if not edits:
        return None
    characters = list(text)
    for start, end, replacement in edits:
        if end > start:
            characters[start:end] = [replacement] + [""] * (end - start - 1)
    return characters


def spell_tokens(doc: Doc) -> list[str]:
    """What each token, with the space after it, is read as."""
    tokens = [token.text_with_ws for token in doc]
    characters = spell_characters("".join(tokens), doc.lang_)
    if characters is None:
        return tokens
    return [
        "".join(characters[token.idx : token.idx + len(written)])
        for token, written in zip(doc, tokens)
    ]


@lru_cache(maxsize=1 << 13)
def normalize(token: str) -> str:
    """The token as encoders see it; empty for white space and control characters."""
    visible = " ".join(_UNSEEN.sub("", part) for part in token.split()).strip()
    return unicodedata.normalize("NFC", visible).translate(_PLAIN_QUOTES)


def _markup_edits(text: str) -> Iterator[tuple[int, int, str]]:
    for match in _MARKUP.finditer(text):
        if match.lastgroup == "line_break":
            yield *match.span(), HARD_BREAK
        elif match.lastgroup == "tag":
            yield *match.span(), " "
        # Exports often escape twice, as in "&amp;#39;".
        elif (plain := html.unescape(html.unescape(match[0]))) != match[0]:
            yield *match.span(), plain


def _translation_edits(text: str, lang: str) -> Iterator[tuple[int, int, str]]:
    """Google's reviews come in English and in the original. Only one must count."""
    before, marker, after = text.partition(_TRANSLATED)
    if not marker:
        return
    translation, second_marker, _ = after.partition(_ORIGINAL)
    start = len(before) + len(marker)
    end = start + len(translation)
    if lang == "en":
        yield 0, start, ""
        yield end, len(text), ""
    else:
        yield len(before), end + len(second_marker), ""
