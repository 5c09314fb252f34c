"""The errors that rows can have, and what to tell the user about them."""

from collections import Counter
from collections.abc import Iterable

from ..loading import ready_made_folder

OTHER_LANGUAGE = "The text is in {}, which this pipeline was not trained for."


class PipelineFault(RuntimeError):
    """A failure that no row is to blame for, and that therefore stops the run."""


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


def language_advice(counts: Counter[str], option: str = "--any-language") -> str:
    remedy = "Use a pipeline for their language"
    if ready_made_folder("xx"):
        remedy = "The ready-made pipeline xx reads other languages. Use that"
    return (
        f"{counts.total():,} of the rows are {describe_languages(counts)}. "
        f"{remedy}, or add {option} to analyse them with this one all the same."
    )
