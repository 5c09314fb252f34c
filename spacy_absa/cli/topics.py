from pathlib import Path
from typing import Annotated

import typer
from typer import Argument, Option

from .app import MODEL_HELP, Overwrite, app


@app.command()
def topics(
    model: Annotated[str, Argument(help=MODEL_HELP)],
    source: Annotated[
        Path, Argument(metavar="REVIEWS", help="Any input that `analyze` reads.")
    ],
    output: Annotated[Path, Option("--output", "-o", help="The text file to write.")],
    limit: Annotated[
        int, Option(min=1, max=200, help="The most topics to propose.")
    ] = 20,
    sample: Annotated[
        int,
        Option(min=1, max=20_000, help="The most reviews to read, drawn at random."),
    ] = 2_000,
    text_column: Annotated[
        str | None, Option(help="The column that holds the text.")
    ] = None,
    sheet: Annotated[str | None, Option(help="The sheet of a workbook.")] = None,
    any_language: Annotated[
        bool, Option("--any-language", help="Read rows in other languages too.")
    ] = False,
    overwrite: Overwrite = False,
) -> None:
    """Propose topics from the reviews, to edit and pass to `analyze --topics`."""
    from ..analysis.proposal import propose_topics

    names, notes = propose_topics(
        model,
        source,
        output,
        limit=limit,
        sample=sample,
        text_column=text_column,
        sheet=sheet,
        any_language=any_language,
        overwrite=overwrite,
    )
    for note in notes:
        typer.echo(note, err=True)
    typer.echo(f"Wrote {output}. Topics: {', '.join(names)}.")
