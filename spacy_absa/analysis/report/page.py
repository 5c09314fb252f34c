"""The report as one web page."""

from base64 import b64encode
from collections.abc import Iterator
from hashlib import sha256
from importlib.resources import files
from pathlib import Path
from typing import Any
from urllib.parse import urlencode

import jinja2
from markupsafe import Markup

from . import charts, sentences
from .breakdowns import SMALL_SAMPLE
from .browse import Browse
from .differences import Share
from .names import UNPRINTABLE, clip, counted, percent, signed
from .periods import day_label
from .quotes import choose_quotes
from .sides import COMPLAINTS, SIDES
from .summary import Summary
from .topic import Topic

QUOTED_TOPICS = 3
QUOTES = 2
CHARTED_CHANGES = 4
# Every release's page starts its policy and its last line so.
_SIGNATURES = (b"content=\"default-src 'none';", b"Made with spacy-absa.")


def write_page(path: Path, summary: Summary, title: str, notes: list[str]) -> None:
    browse, tally = Browse(summary), summary.tally

    def link(topic: Topic | None = None, **filters: Any) -> str:
        return "#" + urlencode(
            {"topic": browse.numbers[topic or tally.tone], **filters}
        )

    quoted = [
        (t, side) for side in SIDES for t in summary.ranking(side)[:QUOTED_TOPICS]
    ]
    script = (files(__package__) / "templates" / "page.js").read_text("utf-8")
    html = _template().render(
        s=summary,
        tally=tally,
        title=title,
        notes=notes,
        link=link,
        quotes=choose_quotes(tally, quoted, QUOTES),
        trends=list(_trends(summary)),
        data=browse.data(),
        script=Markup(script),
        script_hash=b64encode(sha256(script.encode()).digest()).decode(),
    )
    path.write_text(UNPRINTABLE.sub("", html), encoding="utf-8")


def is_page(path: Path) -> bool:
    with path.open("rb") as file:
        return _SIGNATURES[0] in file.read(1000) and _SIGNATURES[1] in file.read()


def _template() -> jinja2.Template:
    environment = jinja2.Environment(
        loader=jinja2.PackageLoader(__package__),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    compact = {"ensure_ascii": False, "separators": (",", ":")}
    environment.policies["json.dumps_kwargs"] = compact
    environment.filters |= {
        "day": day_label,
        "clip": clip,
        "number": "{:,}".format,
        "percent": percent,
        "signed": signed,
        "counted": counted,
    }
    environment.tests |= {
        "link": lambda piece: isinstance(piece, sentences.Link),
        "name": lambda piece: isinstance(piece, sentences.Name),
    }
    environment.globals |= {"SIDES": SIDES, "SMALL": SMALL_SAMPLE, "say": sentences}
    return environment.get_template("page.html")


def _trends(summary: Summary) -> Iterator[tuple[str, str, Markup]]:
    """The side, heading and chart of the whole, then of the complaints that moved."""
    if not summary.periods:
        return
    parts = summary.period_parts
    if summary.ratings:
        scale = summary.ratings.scale
        values = [None if p.rating is None else p.rating * scale.factor for p in parts]
        spell = f"{{:g}}{scale.suffix}".format
        heading = scale.average[0].upper() + scale.average[1:]
        least = 1 if scale.digits else 10
        yield "", heading, charts.trend(parts, values, heading, spell, least)
    heading = "Net sentiment"
    yield "", heading, charts.trend(parts, [p.net for p in parts], heading, signed, 20)
    moved = (d.topic for d in summary.changes if d.side == COMPLAINTS)
    for topic in [t for t in moved if t is not summary.tally.tone][:CHARTED_CHANGES]:
        hits = summary.periods.count(topic.reviews[COMPLAINTS])
        shares = [Share(n, part.size) for n, part in zip(hits, parts)]
        values = [100 * share.value if share.size else None for share in shares]
        heading = f"Complaints about {topic.name}"
        yield (
            COMPLAINTS,
            heading,
            charts.trend(parts, values, heading, "{:g}%".format, 4),
        )
