"""The HTML of a summary."""

import re
from collections.abc import Iterable

import jinja2

from . import charts
from .periods import day_label
from .sides import SIDES
from .summary import Summary, best_quotes, reviews_of, top_reasons, topic_name
from .tally import MAX_NAME

# Marks that reorder the text around them, and characters that HTML forbids.
_UNPRINTABLE = re.compile("[\0-\b\x0e-\x1f\ud800-\udfff\u202a-\u202e\u2066-\u2069]")


def render_page(summary: Summary, title: str, notes: Iterable[str]) -> str:
    environment = jinja2.Environment(
        loader=jinja2.PackageLoader(__package__),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters |= {
        "day": day_label,
        "name": lambda topic: clip(topic_name(topic)),
        "clip": clip,
        "number": "{:,}".format,
        "percent": percent,
        "counted": counted,
    }
    environment.globals |= {
        "SIDES": SIDES,
        "charts": charts,
        "best_quotes": best_quotes,
        "reviews_of": reviews_of,
        "top_reasons": top_reasons,
    }
    template = environment.get_template("page.html")
    html = template.render(s=summary, tally=summary.tally, title=title, notes=notes)
    return _UNPRINTABLE.sub("", re.sub(r"\n +", "\n", html))


def clip(text: str, limit: int = MAX_NAME) -> str:
    return text if len(text) <= limit else text[: limit - 1] + "…"


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def percent(share: float) -> str:
    """A whole percentage that never rounds some to none, or most to all."""
    if 0 < share < 0.01:
        return "<1%"
    return ">99%" if 0.99 < share < 1 else f"{share:.0%}"
