"""Tokenizers that need no segmenter installed and keep the text as given."""

import re
from collections.abc import Callable
from typing import Any

import spacy
from spacy.language import Language
from spacy.tokenizer import Tokenizer
from spacy.util import (
    compile_infix_regex,
    compile_prefix_regex,
    compile_suffix_regex,
    registry,
)

# What sticks to words in reviews, and spaCy's rules leave there.
_DEBRIS = (
    r"</?[A-Za-z][A-Za-z0-9]{0,9}/?>",  # HTML tags
    r"<[Bb][Rr](?![\w/>])",  # the halves of <br />
    r"/>",
    r"&(?:amp;)*(?:nbsp|amp|quot|lt|gt|#34);",  # entities that are no part of a word
    r"(?:\\r)?\\n",  # an escaped line break
    r"\[[A-Z]{2,12}\]",  # placeholders, such as [NAME]
    r"[\u200b\u2060\ufeff\ufe0f]",  # zero-width characters
    r"[\U0001f300-\U0001faff]",  # emoji, including the newer ones
)
# spaCy's rules look for a letter here, and a decomposed accent is none.
_AFTER_ACCENT = r"(?<=[\u0300-\u036f])"
# Punctuation with no space after it.
_RUN_ON = (
    r"(?<=[^\W\d]{2})\.(?=[^\W\d]{2})",
    r"(?<=\S)(?:[!?]+|[()])(?=\w)",
    r"(?<=[^\W\d]{2})[;:](?=\w)",
    r"(?<=\w)[.,!?]+(?=[<\\])",
)
# For mixed languages: each character of a script with no spaces, and an elided article.
_UNSPACED = r"[\u0e01-\u0e30\u0e40-\u0e46\u3000-\u9fff\uff00-\uffef]"
_MIXED = (
    rf"(?={_UNSPACED})|(?<=[\u3000-\u9fff\uff00-\uffef])",
    r"(?<=\b[LlDd]['’])(?=\w)|(?<=(?:ll|qu|un)['’])(?=[aeiouhAEIOUHéè])",
)
# spaCy takes any "pasta.service" for an address.
_ADDRESS = re.compile(r"(?i)(?:https?://|www\.)\w|[\w.@-]+\.(?:com|org|net|uk)(?:/|$)")


@registry.tokenizers("spacy-absa.Tokenizer.v1")
def build_tokenizer() -> Callable[[Language], Tokenizer]:
    """The language's rule-based tokenizer, with a few more rules for messy text."""
    return _create_tokenizer


def _create_tokenizer(nlp: Language) -> Tokenizer:
    tokenizer = registry.tokenizers.get("spacy.Tokenizer.v1")()(nlp)
    rules = nlp.Defaults
    prefixes = [*_DEBRIS, *(rules.prefixes or ())]
    suffixes = [
        *_DEBRIS,
        r"(?<=\w\w)--?",
        _AFTER_ACCENT + r"\.",
        *(rules.suffixes or ()),
    ]
    infixes = [
        *_DEBRIS,
        *_RUN_ON,
        *(_MIXED if nlp.lang == "xx" else ()),
        _AFTER_ACCENT + r"[,/-](?=\w)",
        *(rules.infixes or ()),
    ]
    tokenizer.url_match = _ADDRESS.match
    tokenizer.prefix_search = compile_prefix_regex(prefixes).search
    tokenizer.suffix_search = compile_suffix_regex(suffixes).search
    tokenizer.infix_finditer = compile_infix_regex(infixes).finditer
    return tokenizer


def tokenizer_config(lang: str) -> dict[str, Any]:
    """The `[nlp.tokenizer]` block that pipelines in this language use."""
    try:
        defaults = spacy.util.get_lang_class(lang).default_config
    except ImportError:
        raise ValueError(
            f"spaCy has no language {lang!r}. Use a code such as en, vi or zh, "
            "or xx for any language that puts spaces between words."
        ) from None
    config = dict(defaults["nlp"]["tokenizer"])
    # spaCy's Vietnamese tokenizer needs pyvi, which shatters decomposed accents.
    if lang == "vi" or config["@tokenizers"] == "spacy.Tokenizer.v1":
        return {"@tokenizers": "spacy-absa.Tokenizer.v1"}
    return config


def blank(lang: str) -> Language:
    """A pipeline with that tokenizer and no components."""
    return spacy.blank(lang, config={"nlp": {"tokenizer": tokenizer_config(lang)}})
