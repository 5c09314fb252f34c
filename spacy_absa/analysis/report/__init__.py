"""What reviews complain about and praise, what it costs, and what is changing."""

import gc
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

from ...data.labelled.labels import located
from ...files import check_output, replacing_file
from ..results import read_results
from . import page, tables
from .notes import check_summary, check_tally, left_out
from .sides import Sides
from .summary import Summary
from .synonyms import read_rules
from .tally import MAX_HELD, Columns, Tally

# For each suffix, how to write a report and how to know an earlier one.
FORMATS = {
    ".html": (page.write_page, page.is_page),
    ".htm": (page.write_page, page.is_page),
    ".xlsx": (tables.write_workbook, tables.is_workbook),
    ".json": (tables.write_json, tables.is_json),
}


class Outcome(NamedTuple):
    """How many reviews were counted, and a sentence on each thing that was not."""

    reviews: int
    notes: list[str]


@contextmanager
def _collector_paused() -> Iterator[None]:
    """A tally is millions of objects with no cycles, which are slow to search."""
    enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if enabled:
            gc.enable()


@_collector_paused()
def write_report(
    results: Path,
    output: Path,
    *,
    by: str | None = None,
    date: str | None = None,
    date_order: str | None = None,
    rating: str | None = None,
    terms: Path | None = None,
    complaints: Collection[str] = (),
    praise: Collection[str] = (),
    title: str = "What customers say",
    texts: bool = True,
    overwrite: bool = False,
) -> Outcome:
    """Report on the output of `spacy-absa analyze`, as HTML, Excel or JSON.

    `by`, `date` and `rating` name columns. `date_order` is `dmy`, `mdy` or `ymd`.
    `terms` is a file that merges, renames and ignores terms. `complaints` and `praise`
    name polarities to count like `negative` and `positive`. `texts=False` leaves the
    reviews themselves out.
    """
    if output.suffix.lower() not in FORMATS or output.is_dir():
        raise ValueError(
            "--output must be a file such as report.html, report.xlsx or report.json, "
            f"not {output}."
        )
    write, is_ours = FORMATS[output.suffix.lower()]
    check_output(output, is_ours=is_ours, inputs=[results, terms], overwrite=overwrite)
    tally = Tally(
        read_results(results),
        Sides(complaints, praise),
        Columns(by, date, rating),
        read_rules(terms) if terms else None,
        hold=MAX_HELD if texts else 0,
    )
    with located(str(results)):
        check_tally(tally, polarities_named=bool(complaints or praise))
        summary = Summary(tally, date_order)
        check_summary(summary)
    with replacing_file(output) as draft:
        write(draft, summary, title, left_out(summary, examples=texts))
    return Outcome(summary.size, left_out(summary))
