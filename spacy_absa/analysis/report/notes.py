"""What stops a report, and what its reader must be told was left out."""

from ...data.tables.rows import column_key
from ..errors import describe_languages
from .names import counted, listed
from .summary import Summary
from .tally import Tally


def check_tally(tally: Tally, *, polarities_named: bool) -> None:
    if not tally.size:
        causes = [f"Row {row}: {error}" for row, error in tally.errors[:1]]
        causes += _languages(tally)
        raise ValueError(" ".join(["there is no analysed review.", *causes]))
    keys = set(map(column_key, tally.column_names))
    for column in filter(None, tally.columns):
        if column_key(column) not in keys:
            raise ValueError(
                f"there is no column {column!r}. "
                f"Choose one of: {listed(sorted(tally.column_names), 30)}."
            )
    if tally.sides.unknown and not polarities_named:
        raise ValueError(
            "it is unclear whether these polarities are complaints or praise: "
            f"{listed(sorted(tally.sides.unknown))}. Name each that is with "
            "--complaint NAME or --praise NAME. The rest will count as neither."
        )


def check_summary(summary: Summary) -> None:
    if summary.columns.date and not summary.periods:
        found = listed(summary.unreadable_dates, 3) or "nothing"
        raise ValueError(
            f"column {summary.columns.date!r} has no dates such as 2024-01-31. "
            f"It holds {found}. Choose another with --date."
        )


def left_out(summary: Summary, *, examples: bool = True) -> list[str]:
    """`examples` quotes a few of the cells that could not be read."""

    def unread(cells: list[str], what: str) -> str:
        return f" Not read as {what}: {listed(cells, 3)}." if cells and examples else ""

    tally = summary.tally
    notes = rows_left_out(tally)
    if summary.periods and (undated := summary.days.count(None)):
        notes.append(
            f"Not in the trend: {counted(undated, 'review')} with no date."
            + unread(summary.unreadable_dates, "dates")
        )
    if summary.ratings and (unrated := int((~summary.ratings.rated).sum())):
        notes.append(
            f"Not in the ratings: {counted(unrated, 'review')} with no rating."
            + unread(summary.ratings.unreadable, "ratings")
        )
    if tally.repeated:
        notes.append(
            f"Counted again: {counted(tally.repeated, 'review')} with the same text as "
            "an earlier one. Repeats make findings look surer than they are."
        )
    if tally.sides.unknown:
        names = listed(sorted(tally.sides.unknown))
        notes.append(f"Counted as neither complaint nor praise: {names}.")
    return notes


def rows_left_out(tally: Tally) -> list[str]:
    notes = _languages(tally)
    if tally.failed:
        notes.append(f"Left out: {counted(tally.failed, 'row')} with an error.")
    if tally.empty:
        notes.append(f"Left out: {counted(tally.empty, 'row')} with no text.")
    return notes


def _languages(tally: Tally) -> list[str]:
    rows = counted(tally.languages.total(), "row")
    note = f"Left out: {rows} {describe_languages(tally.languages)}."
    return [note] if tally.languages else []
