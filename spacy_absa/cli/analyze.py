from pathlib import Path
from typing import Annotated

import typer
from typer import Argument, Option

from .app import MODEL_HELP, app


@app.command()
def analyze(
    model: Annotated[str, Argument(help=MODEL_HELP)],
    source: Annotated[
        Path,
        Argument(
            metavar="INPUT",
            help="CSV, TSV, Excel, Parquet, JSON Lines or plain text; "
            "a folder of them; or - for standard input.",
        ),
    ],
    output: Annotated[
        Path,
        Option("--output", "-o", help="A .jsonl, .csv or .parquet file, or a folder."),
    ],
    topics: Annotated[
        Path | None,
        Option(
            metavar="FILE",
            help="Your topics, one a line: `name` or `name: description`.",
        ),
    ] = None,
    any_language: Annotated[
        bool, Option("--any-language", help="Analyse rows in other languages too.")
    ] = False,
    text_column: Annotated[
        str | None, Option(help="The column that holds the text.")
    ] = None,
    id_column: Annotated[
        str | None, Option(help="By default `id`, or else the row number.")
    ] = None,
    sheet: Annotated[str | None, Option(help="The sheet of a workbook.")] = None,
    gpu_id: Annotated[int, Option(min=-1, help="The GPU, or -1 for the CPU.")] = -1,
    workers: Annotated[
        int | None,
        Option(min=1, help="Processes (default: one) or Ray actors (one a device)."),
    ] = None,
    ray: Annotated[
        str | None,
        Option(metavar="ADDRESS", help="Run on this Ray cluster; `local` starts one."),
    ] = None,
    resume: Annotated[
        bool, Option("--resume", help="Complete a run that was interrupted.")
    ] = False,
) -> None:
    """Find what is praised and blamed in each row of a file of reviews."""
    from tqdm import tqdm

    from ..analysis.parts import WorkFolder
    from ..analysis.run import analyze_file
    from ..topics import read_topics

    notes: list[str] = []
    bar = tqdm(unit=" rows", disable=None, leave=False)

    def progress(done: int, total: int) -> None:
        if done:
            bar.update(done - bar.n)
        else:
            bar.reset(total)

    try:
        with bar:
            rows, errors = analyze_file(
                model,
                source,
                output,
                topics=read_topics(topics) if topics else None,
                any_language=any_language,
                notify=notes.append,
                text_column=text_column,
                id_column=id_column,
                sheet=sheet,
                gpu_id=gpu_id,
                workers=workers,
                ray_address=ray,
                resume=resume,
                progress=progress,
            )
    except (OSError, KeyboardInterrupt):
        if (work := WorkFolder(output.absolute())).has_parts():
            typer.echo(f"--resume will continue from {work.path}.", err=True)
        raise
    typer.echo(f"Wrote the results for {rows:,} rows to {output}.", err=True)
    if errors:
        typer.echo(f"{errors:,} could not be analysed: see their `error`.", err=True)
    for note in notes:
        typer.echo(note, err=True)
    if errors == rows > 0:
        raise typer.Exit(1)
