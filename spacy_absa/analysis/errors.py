"""The errors that rows can have, and what to tell the user about them."""

from collections import Counter
from collections.abc import Iterable

OTHER_LANGUAGE = "The text is in {}, which this pipeline was not trained for."


def language_of(error: str) -> str | None:
    """The language that a row's error names, if it is that kind."""
    before, after = OTHER_LANGUAGE.split("{}")
    is_that_kind = error.startswith(before) and error.endswith(after)
    return error[len(before) : -len(after)] if is_that_kind else None


def count_languages(errors: Iterable[str]) -> Counter[str]:
    return Counter(filter(None, map(language_of, errors)))


def describe_languages(counts: Counter[str]) -> str:
    """Such as "in another language (French 2, German 1)"."""
    listed = ", ".join(f"{name} {count:,}" for name, count in counts.most_common(5))
    return f"in another language ({listed}{', …' if len(counts) > 5 else ''})"
