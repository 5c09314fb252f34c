"""Tells when a text is clearly in none of a pipeline's languages."""

import re
from collections import Counter
from collections.abc import Collection, Sequence
from functools import cache
from importlib.util import find_spec

from py3langid.langid import MODEL_FILE, LanguageIdentifier
from spacy.language import Language
from spacy.util import get_lang_class

from .markup import spell_characters

# By how much another language's log-likelihood must lead. Short, slangy English
# stays below it; two or three foreign words reach it.
MARGIN = 15
# A language that has this share of the training texts was trained for.
MIN_SHARE = 0.02
_SAMPLE_CHARACTERS = 1000
_SAMPLE_TEXTS = 5000
_NOT_PROSE = re.compile(
    r"\S*(?:://|@)\S*|[^\w\s'’.,!?\u0300-\u0dff\u0e00-\u0eff]|[\d_]"
)


def known_languages(nlp: Language) -> list[str] | None:
    """Those that it was trained for, or None if it takes any."""
    return None if nlp.lang == "xx" else nlp.meta.get("absa_languages", [nlp.lang])


def other_language(text: str, known: Collection[str]) -> str | None:
    """The code of the text's language, if that is clearly none of `known`."""
    sample = text[:_SAMPLE_CHARACTERS]
    read = "".join(spell_characters(sample, next(iter(known))) or sample)
    ranking = _identifier().rank(_NOT_PROSE.sub(" ", read.lower()))
    best, score = ranking[0]
    # The identifier cannot speak against a language that it does not know.
    own = max(dict(ranking).get(code, score) for code in known)
    return best if score - own > MARGIN else None


def training_languages(texts: Sequence[str], lang: str) -> list[str]:
    """`lang`, and any other that a fair share of the texts are in."""
    sample = texts[:: 1 + len(texts) // _SAMPLE_TEXTS]
    counts = Counter(other_language(text, [lang]) for text in sample)
    return [lang, *(x for x, n in counts.items() if x and n >= MIN_SHARE * len(sample))]


def language_name(code: str) -> str:
    return get_lang_class(code).__name__


@cache
def _identifier() -> LanguageIdentifier:
    identifier = LanguageIdentifier.from_model_file(MODEL_FILE)
    # With all its dialects and creoles, it names ordinary reviews wrongly.
    identifier.set_languages(
        [x for x in identifier.labels if find_spec(f"spacy.lang.{x}")]
    )
    return identifier
