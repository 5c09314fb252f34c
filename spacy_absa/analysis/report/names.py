"""How names are compared, and how they are shown."""

import re
import unicodedata
from functools import cache, lru_cache
from typing import Any

import snowballstemmer

MAX_NAME = 60
# Marks that reorder the text around them, and characters that HTML or Excel forbids.
UNPRINTABLE = re.compile(
    "[\0-\b\x0e-\x1f\ud800-\udfff\u202a-\u202e\u2066-\u2069\ufffe\uffff]"
)
# The categories of the ready-made pipelines. docs/labelling.md defines them.
SLIDE_NAMES = {
    "OVERALL#EXPERIENCE": "Overall experience",
    "PRODUCT#QUALITY": "Product quality",
    "PRODUCT#RELIABILITY": "Reliability",
    "PRODUCT#PERFORMANCE": "Performance",
    "PRODUCT#EASE_OF_USE": "Ease of use",
    "PRODUCT#FEATURES": "Features",
    "PRODUCT#DESIGN": "Design",
    "PRODUCT#FIT": "Size and fit",
    "STAFF#ATTITUDE": "Staff attitude",
    "STAFF#COMPETENCE": "Staff competence",
    "SERVICE#QUALITY": "Customer service",
    "SERVICE#SPEED": "Waits and delays",
    "SERVICE#COMMUNICATION": "Communication",
    "SERVICE#BOOKING": "Booking and ordering",
    "DELIVERY#SPEED": "Delivery speed",
    "DELIVERY#HANDLING": "Delivery handling",
    "PRICE#VALUE": "Value for money",
    "BILLING#CHARGES": "Fees and billing",
    "BILLING#REFUNDS": "Refunds and returns",
    "PLACE#CLEANLINESS": "Cleanliness",
    "PLACE#COMFORT": "Comfort and atmosphere",
    "PLACE#LOCATION": "Location",
    "PLACE#FACILITIES": "Facilities",
    "FOOD#QUALITY": "Food quality",
    "CONTENT#QUALITY": "Content",
    "COMPANY#TRUST": "Trust",
    "WORK#PAY": "Pay and benefits",
    "WORK#MANAGEMENT": "Management",
    "WORK#CONDITIONS": "Working conditions",
    "WORK#CAREER": "Training and career",
}
_OVERALL = re.compile(
    r"overall([# ](experience|general|impression|satisfaction|verdict))?|general"
    r"|(restaurant|hotel|laptop)#general|anecdotes/miscellaneous"
)
_SCHEME = re.compile(r"[A-Z_&]+#[A-Z_&]+")


@lru_cache(maxsize=2**16)
def tidy(name: str) -> str:
    return " ".join(unicodedata.normalize("NFC", UNPRINTABLE.sub("", name)).split())


@lru_cache(maxsize=2**16)
def fold(name: str) -> str:
    """What the spellings of a name share. Accents stay: they tell words apart."""
    return unicodedata.normalize("NFKC", name).casefold().replace("’", "'")


@lru_cache(maxsize=2**16)
def stem(word: str) -> str:
    """What the forms of an English word share, such as `delays` and `delayed`."""
    return _stemmer().stemWord(word) if len(word) <= MAX_NAME else word


@cache
def _stemmer() -> Any:
    return snowballstemmer.stemmer("english")


def is_overall(name: str) -> bool:
    """Whether a category is the verdict on the whole, which names no cause."""
    return bool(_OVERALL.fullmatch(fold(name)))


def is_scheme_name(name: str) -> bool:
    return bool(_SCHEME.fullmatch(name))


def slide_name(category: str) -> str:
    """`Value for money` for PRICE#VALUE, and `Drinks: prices` for DRINKS#PRICES."""
    if category in SLIDE_NAMES:
        return SLIDE_NAMES[category]
    entity, _, attribute = category.replace("_", " ").replace("&", " & ").partition("#")
    if attribute.lower() not in ("", "general"):
        entity += f": {attribute}"
    return " ".join((entity.capitalize() if entity.isupper() else entity).split())


def clip(text: str, limit: int = MAX_NAME) -> str:
    return text if len(text) <= limit else text[: limit - 1] + "…"


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def listed(names: list[str], limit: int = 10) -> str:
    shown = ", ".join(repr(clip(name)) for name in names[:limit])
    return shown + (f" and {len(names) - limit:,} more" if names[limit:] else "")


def percent(share: float) -> str:
    """A whole percentage that never rounds some to none, or most to all."""
    if 0 < share < 0.01:
        return "<1%"
    return ">99%" if 0.99 < share < 1 else f"{share:.0%}"


def signed(number: float) -> str:
    return f"{round(number):+}".replace("-", "−") if round(number) else "0"
