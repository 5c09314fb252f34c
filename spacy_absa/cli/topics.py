from pathlib import Path
from typing import Annotated

import typer
from typer import Argument, Option

from .app import MODEL_HELP, Overwrite, app

AS_ANALYZE = "As for `analyze`."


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
    text_column: Annotated[list[str] | None, Option(help=AS_ANALYZE)] = None,
    pros_column: Annotated[list[str] | None, Option(help=AS_ANALYZE)] = None,
    cons_column: Annotated[list[str] | None, Option(help=AS_ANALYZE)] = None,
    sheet: Annotated[str | None, Option(help=AS_ANALYZE)] = None,
    format_: Annotated[str | None, Option("--format", help=AS_ANALYZE)] = None,
    encoding: Annotated[str | None, Option(help=AS_ANALYZE)] = None,
    delimiter: Annotated[str | None, Option(help=AS_ANALYZE)] = None,
    header: Annotated[
        bool | None, Option("--header/--no-header", help=AS_ANALYZE)
    ] = None,
    any_language: Annotated[
        bool, Option("--any-language", help="Read rows in other languages too.")
    ] = False,
    overwrite: Overwrite = False,
) -> None:
    """Propose topics from the reviews, to edit and pass to `analyze --topics`."""
    from ..analysis.proposal import propose_topics

    names = propose_topics(
        model,
        source,
        output,
        limit=limit,
        sample=sample,
        any_language=any_language,
        overwrite=overwrite,
        notify=lambda note: typer.echo(note, err=True),
        text_column=text_column,
        pros_column=pros_column,
        cons_column=cons_column,
        sheet=sheet,
        format=format_,
        encoding=encoding,
        delimiter=delimiter,
        header=header,
    )
    typer.echo(f"Wrote {output}. Topics: {', '.join(names)}.")
