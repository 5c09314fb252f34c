from pathlib import Path
from typing import Annotated, Literal

import typer
from typer import Argument, Option

from .app import app


@app.command()
def report(
    results: Annotated[Path, Argument(help="What `analyze` wrote.")],
    output: Annotated[Path, Option("--output", "-o", help="The HTML file to write.")],
    by: Annotated[
        str | None,
        Option(metavar="COLUMN", help="Compare its values, such as branches."),
    ] = None,
    date: Annotated[
        str | None, Option(metavar="COLUMN", help="Show the trend over its dates.")
    ] = None,
    date_order: Annotated[
        Literal["dmy", "mdy", "ymd"] | None,
        Option(help="How to read 01/02/2024, if no other date settles it."),
    ] = None,
    complaint: Annotated[
        list[str] | None,
        Option(metavar="POLARITY", help="Count it like `negative`. Repeatable."),
    ] = None,
    praise: Annotated[
        list[str] | None,
        Option(metavar="POLARITY", help="Count it like `positive`. Repeatable."),
    ] = None,
    title: Annotated[str, Option(help="The page's heading.")] = "What customers say",
) -> None:
    """Turn results into one web page of complaints and praise."""
    from ..analysis.report import write_report

    outcome = write_report(
        results,
        output,
        by=by,
        date=date,
        date_order=date_order,
        complaints=complaint or (),
        praise=praise or (),
        title=title,
    )
    for note in outcome.notes:
        typer.echo(note, err=True)
    typer.echo(f"Wrote {output}. Reviews counted: {outcome.reviews:,}.")
