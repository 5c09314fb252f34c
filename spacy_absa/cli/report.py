from pathlib import Path
from typing import Annotated, Literal

import typer
from typer import Argument, Option

from .app import Overwrite, app


@app.command()
def report(
    results: Annotated[Path, Argument(help="What `analyze` wrote.")],
    output: Annotated[
        Path,
        Option("--output", "-o", help="An .html page, or tables as .xlsx or .json."),
    ],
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
    rating: Annotated[
        str | None,
        Option(metavar="COLUMN", help="Rank complaints by the stars that they cost."),
    ] = None,
    terms: Annotated[
        Path | None,
        Option(
            metavar="FILE",
            help="Merge and rename terms with `name: term, term`, "
            "and drop them with `ignore: term, term`.",
        ),
    ] = None,
    no_text: Annotated[
        bool, Option("--no-text", help="Leave the reviews' texts and ids out.")
    ] = False,
    complaint: Annotated[
        list[str] | None,
        Option(metavar="POLARITY", help="Count it like `negative`. Repeatable."),
    ] = None,
    praise: Annotated[
        list[str] | None,
        Option(metavar="POLARITY", help="Count it like `positive`. Repeatable."),
    ] = None,
    title: Annotated[str, Option(help="The page's heading.")] = "What customers say",
    overwrite: Overwrite = False,
) -> None:
    """Say what reviews complain about, what it costs, and what is changing."""
    from ..analysis.report import write_report

    outcome = write_report(
        results,
        output,
        by=by,
        date=date,
        date_order=date_order,
        rating=rating,
        terms=terms,
        complaints=complaint or (),
        praise=praise or (),
        title=title,
        texts=not no_text,
        overwrite=overwrite,
    )
    for note in outcome.notes:
        typer.echo(note, err=True)
    typer.echo(f"Wrote {output}. Reviews counted: {outcome.reviews:,}.")
