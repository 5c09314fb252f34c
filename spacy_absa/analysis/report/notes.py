"""What stops a report, and what its reader must be told was left out."""

from ...data.rows import column_key
from .page import clip, counted
from .summary import Summary
from .tally import Tally


def check_tally(tally: Tally, *, polarities_named: bool) -> None:
    if not tally.ids:
        row, error = tally.errors[0] if tally.errors else (None, None)
        cause = f" Row {row}: {error}" if error else ""
        raise ValueError(f"there is no analysed review to report on.{cause}")
    keys = set(map(column_key, tally.columns))
    for column in filter(None, (tally.by, tally.date)):
        if column_key(column) not in keys:
            raise ValueError(
                f"there is no column {column!r}. "
                f"Choose one of: {_listed(sorted(tally.columns), 30)}."
            )
    if tally.sides.unknown and not polarities_named:
        raise ValueError(
            "it is unclear whether these polarities are complaints or praise: "
            f"{_listed(sorted(tally.sides.unknown))}. Name each that is with "
            "--complaint NAME or --praise NAME. The rest will count as neither."
        )


def check_summary(summary: Summary) -> None:
    if summary.tally.date and not summary.periods:
        found = _listed(summary.unreadable, 3) or "nothing"
        raise ValueError(
            f"column {summary.tally.date!r} has no dates such as 2024-01-31. "
            f"It holds {found}. Choose another with --date."
        )


def left_out(summary: Summary) -> list[str]:
    tally, notes = summary.tally, []
    if tally.failed:
        notes.append(f"Left out: {counted(tally.failed, 'row')} with an error.")
    if tally.empty:
        notes.append(f"Left out: {counted(tally.empty, 'row')} with no text.")
    if summary.undated:
        examples = _listed(summary.unreadable, 3)
        notes.append(
            f"Not in the trend: {counted(summary.undated, 'review')} with no date."
            + (f" Not read as dates: {examples}." if examples else "")
        )
    if tally.sides.unknown:
        names = _listed(sorted(tally.sides.unknown))
        notes.append(f"Counted as neither complaint nor praise: {names}.")
    return notes


def _listed(names: list[str], limit: int = 10) -> str:
    shown = ", ".join(repr(clip(name)) for name in names[:limit])
    return shown + (f" and {len(names) - limit:,} more" if names[limit:] else "")
