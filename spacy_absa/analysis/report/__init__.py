"""One self-contained web page of what reviews complain about and praise."""

import gc
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

from ...data.labels import located
from ...files import is_same_file, replacing_file
from ..results import read_results
from .notes import check_summary, check_tally, left_out
from .page import render_page
from .sides import Sides
from .summary import Summary
from .tally import Tally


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
    complaints: Collection[str] = (),
    praise: Collection[str] = (),
    title: str = "What customers say",
) -> Outcome:
    """Report on the output of `spacy-absa analyze`.

    `by` and `date` name columns. `date_order` is `dmy`, `mdy` or `ymd`. `complaints`
    and `praise` name polarities to count like `negative` and `positive`.
    """
    _check_output(results, output)
    tally = Tally(read_results(results), Sides(complaints, praise), by, date)
    with located(str(results)):
        check_tally(tally, polarities_named=bool(complaints or praise))
        summary = Summary(tally, date_order)
        check_summary(summary)
    notes = left_out(summary)
    output.parent.mkdir(parents=True, exist_ok=True)
    with replacing_file(output) as draft:
        draft.write_text(render_page(summary, title, notes), encoding="utf-8")
    return Outcome(summary.size, notes)


def _check_output(results: Path, output: Path) -> None:
    if is_same_file(output, results):
        raise ValueError(f"{output} is the input. Choose another --output.")
    # This also keeps a slip of the shell's completion from replacing the reviews.
    if output.suffix.lower() not in (".html", ".htm") or output.is_dir():
        raise ValueError(f"--output must be a file such as report.html, not {output}.")
