"""The report's tables, as JSON or as an Excel workbook."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any
from zipfile import BadZipFile, ZipFile

import orjson

from ..writers import excel_text
from .breakdowns import Breakdown
from .differences import Difference
from .names import tidy
from .sentences import headlines, plain
from .sides import COMPLAINTS, PRAISE, SIDES
from .summary import MAX_COMPARED, Part, Summary
from .topic import KINDS, TOPICS, Topic

GENERATOR = "spacy-absa report"
VERSION = 1
REASONS = 5

Row = dict[str, Any]


def write_json(path: Path, summary: Summary, title: str, notes: list[str]) -> None:
    report = {"generator": GENERATOR, "version": VERSION}
    report |= _overview(summary, title, notes) | _tables(summary)
    options = orjson.OPT_INDENT_2 | orjson.OPT_SERIALIZE_NUMPY
    path.write_bytes(orjson.dumps(report, option=options) + b"\n")


def is_json(path: Path) -> bool:
    with path.open("rb") as file:
        return f'"generator": "{GENERATOR}"'.encode() in file.read(100)


def write_workbook(path: Path, summary: Summary, title: str, notes: list[str]) -> None:
    from openpyxl import Workbook

    workbook = Workbook()
    workbook.properties.creator = GENERATOR
    workbook.remove(workbook.active)
    overview = [
        {"item": _heading(key), "value": line}
        for key, value in _overview(summary, title, notes).items()
        for line in (value if isinstance(value, list) else [value])
        if line is not None
    ]
    for name, rows in {"summary": overview, **_tables(summary)}.items():
        if rows:
            _fill(workbook.create_sheet(_heading(name)), [_flat(row) for row in rows])
    workbook.save(path)


def is_workbook(path: Path) -> bool:
    try:
        with ZipFile(path) as archive, archive.open("docProps/core.xml") as properties:
            return f">{GENERATOR}<".encode() in properties.read(10_000)
    except (BadZipFile, KeyError):
        return False


def _overview(summary: Summary, title: str, notes: list[str]) -> Row:
    return {
        "title": tidy(title),
        "summary": [plain(sentence) for sentence in headlines(summary)],
        "notes": notes,
        **_figures(summary.whole),
        "topics_are": summary.lead,
    }


def _tables(summary: Summary) -> dict[str, list[Row]]:
    """`topics` is whichever kind leads the report, and the other kinds follow it."""
    tables: dict[str, list[Row]] = {kind: [] for kind in KINDS}
    for kind in summary.kinds:
        topics = sorted(summary.listed[kind], key=lambda t: -t.count(COMPLAINTS))
        tables[TOPICS if kind == summary.lead else kind] = [
            _topic(summary, topic) for topic in topics
        ]
    groups, periods = summary.group_parts, summary.period_parts
    return tables | {
        "changes": [_change(summary, change) for change in summary.changes],
        "standouts": [_standout(summary, standout) for standout in summary.standouts],
        "groups": [{"name": part.label, **_figures(part)} for part in groups],
        "periods": [{"name": part.label, **_figures(part)} for part in periods],
        "topics_by_group": list(_crossed(summary, summary.groups, "group")),
        "topics_by_period": list(_crossed(summary, summary.periods, "period")),
    }


def _figures(part: Part) -> Row:
    return {
        "reviews": part.size,
        "mostly_negative": part.tone[COMPLAINTS],
        "mostly_positive": part.tone[PRAISE],
        "net_sentiment": _rounded(part.net),
        "average_rating": _rounded(part.rating),
        "small_sample": part.is_small_sample,
    }


def _topic(summary: Summary, topic: Topic) -> Row:
    tally, cost = summary.tally, summary.costs.get(topic)
    reasons = {
        side: [
            {"phrase": tally.phrase(key), "reviews": count}
            for key, count in tally.top_reasons(topic, side)[:REASONS]
        ]
        for side in SIDES
    }
    bounds = ("estimate", "low", "high")
    return {
        "name": topic.name,
        **{side: topic.count(side) for side in SIDES},
        "stars_lost": cost and {key: _rounded(getattr(cost, key)) for key in bounds},
        "off_average": cost and _rounded(cost.off_average),
        "small_sample": cost and cost.is_small_sample,
        "overall_verdict": topic.is_overall,
        "complaint_reasons": reasons[COMPLAINTS],
        "praise_reasons": reasons[PRAISE],
        "includes": topic.other_names,
    }


def _change(summary: Summary, change: Difference) -> Row:
    period = summary.period_parts[change.part].label
    return {"since": period, **_difference(summary, change, "share_before")}


def _standout(summary: Summary, standout: Difference) -> Row:
    group = summary.group_parts[standout.part].label
    return {"group": group, **_difference(summary, standout, "share_elsewhere")}


def _difference(summary: Summary, difference: Difference, outside: str) -> Row:
    is_tone = difference.topic is summary.tally.tone
    return {
        "topic": None if is_tone else difference.topic.name,
        "side": difference.side,
        "count": difference.inside.hits,
        "reviews": difference.inside.size,
        "share": _rounded(difference.inside.value),
        outside: _rounded(difference.outside.value),
        "small_sample": difference.is_small_sample,
    }


def _crossed(summary: Summary, parts: Breakdown | None, noun: str) -> Iterator[Row]:
    if parts is None or summary.lead is None:
        return
    for topic in summary.listed[summary.lead][:MAX_COMPARED]:
        counts = {side: parts.count(topic.reviews[side]) for side in SIDES}
        for i, label in enumerate(parts.labels):
            yield {
                "topic": topic.name,
                noun: label,
                "reviews": int(parts.sizes[i]),
                **{side: int(counts[side][i]) for side in SIDES},
            }


def _rounded(value: float | None) -> float | None:
    return None if value is None else round(float(value), 4)


def _heading(key: str) -> str:
    return key.replace("_", " ").capitalize()


def _flat(row: Row) -> Row:
    """One value for each cell."""
    cells = {}
    for key, value in row.items():
        if key == "stars_lost":
            cells[key] = value and value["estimate"]
            cells |= {f"{key}_{end}": value and value[end] for end in ("low", "high")}
        elif key.endswith("_reasons"):
            cells[key] = ", ".join("{phrase} {reviews}".format(**r) for r in value)
        else:
            cells[key] = ", ".join(value) if isinstance(value, list) else value
    return cells


def _fill(sheet: Any, rows: list[Row]) -> None:
    from openpyxl.styles import Font

    keys = [key for key in rows[0] if any(row[key] not in (None, "") for row in rows)]
    sheet.append([_heading(key) for key in keys])
    for row in rows:
        values = (row[key] for key in keys)
        sheet.append([excel_text(v) if isinstance(v, str) else v for v in values])
    sheet.freeze_panes = "B2"
    for key, (heading, *cells) in zip(keys, sheet.columns):
        heading.font = Font(bold=True)
        width = max(len(str(cell.value or "")) for cell in (heading, *cells))
        sheet.column_dimensions[heading.column_letter].width = min(width + 2, 60)
        for cell in cells:
            if isinstance(cell.value, str):
                cell.data_type = "s"  # which is never run as a formula
            elif key.startswith("share"):
                cell.number_format = "0%"
