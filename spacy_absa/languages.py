"""Tokenizers that need no segmenter installed and keep the text as given."""

from typing import Any

import spacy
from spacy.language import Language


def tokenizer_config(lang: str) -> dict[str, Any]:
    """The `[nlp.tokenizer]` block that pipelines in this language use."""
    if lang == "vi":
        # spaCy's default needs pyvi, which also shatters decomposed accents.
        return {"@tokenizers": "spacy.Tokenizer.v1"}
    try:
        defaults = spacy.util.get_lang_class(lang).default_config
    except ImportError:
        raise ValueError(
            f"spaCy has no language {lang!r}. Use a code such as en, vi or zh, "
            "or xx for any language that puts spaces between words."
        ) from None
    return dict(defaults["nlp"]["tokenizer"])


def blank(lang: str) -> Language:
    """A pipeline with that tokenizer and no components."""
    return spacy.blank(lang, config={"nlp": {"tokenizer": tokenizer_config(lang)}})
