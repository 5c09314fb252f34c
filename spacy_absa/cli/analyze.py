import sys
from pathlib import Path
from typing import Annotated

import typer
from typer import Argument, Option

from .app import MODEL_HELP, Overwrite, app


@app.command()
def analyze(
    model: Annotated[str, Argument(help=MODEL_HELP)],
    source: Annotated[
        Path,
        Argument(
            metavar="INPUT",
            help="CSV, TSV, a workbook, Parquet, JSON, JSON Lines or plain text; "
            "a folder of them; or - for standard input.",
        ),
    ],
    output: Annotated[
        Path,
        Option(
            "--output",
            "-o",
            help="A .jsonl, .csv, .xlsx or .parquet file, or a folder.",
        ),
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
        list[str] | None,
        Option(help="The column that holds the text. Repeat it to read several."),
    ] = None,
    pros_column: Annotated[
        list[str] | None, Option(help="A column that holds what was liked.")
    ] = None,
    cons_column: Annotated[
        list[str] | None, Option(help="A column that holds what was disliked.")
    ] = None,
    id_column: Annotated[
        str | None, Option(help="By default `id`, or else the row number.")
    ] = None,
    sheet: Annotated[
        str | None, Option(help="The sheet of a workbook, or the key of a JSON list.")
    ] = None,
    format_: Annotated[
        str | None,
        Option(
            "--format", metavar="EXTENSION", help="Such as csv, json, jsonl or txt."
        ),
    ] = None,
    encoding: Annotated[
        str | None, Option(help="Such as cp1252, if the guess is wrong.")
    ] = None,
    delimiter: Annotated[
        str | None, Option(help="A character or `tab`, if the guess is wrong.")
    ] = None,
    header: Annotated[
        bool | None,
        Option("--header/--no-header", help="Whether a row names the columns."),
    ] = None,
    gpu_id: Annotated[int, Option(min=-1, help="The GPU, or -1 for the CPU.")] = -1,
    workers: Annotated[
        int | None,
        Option(min=1, help="Processes or Ray actors. By default, up to one a core."),
    ] = None,
    ray: Annotated[
        str | None,
        Option(metavar="ADDRESS", help="Run on this Ray cluster; `local` starts one."),
    ] = None,
    resume: Annotated[
        bool, Option("--resume", help="Complete a run that was interrupted.")
    ] = False,
    overwrite: Overwrite = False,
) -> None:
    """Find what is praised and blamed in each row of a file of reviews."""
    from tqdm import tqdm

    from ..analysis.errors import PipelineFault
    from ..analysis.parts import WorkFolder
    from ..analysis.run import analyze_file
    from ..analysis.writers import TooLargeForExcel
    from ..topics import read_topics

    work = WorkFolder(output.absolute())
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
                notify=lambda note: bar.write(note, file=sys.stderr),
                text_column=text_column,
                id_column=id_column,
                pros_column=pros_column,
                cons_column=cons_column,
                sheet=sheet,
                format=format_,
                encoding=encoding,
                delimiter=delimiter,
                header=header,
                overwrite=overwrite,
                gpu_id=gpu_id,
                workers=workers or "auto",
                ray_address=ray,
                resume=resume,
                progress=progress,
            )
    except TooLargeForExcel as error:
        other = WorkFolder(work.output.with_suffix(".csv"))
        raise ValueError(
            f"{error} To keep the work, rename {work.path} to {other.path.name}, and "
            f"run again with --output {other.output} --resume."
        ) from None
    except (OSError, PipelineFault, KeyboardInterrupt):
        if output.exists():
            typer.echo(f"{output} is unchanged, and not this run's result.", err=True)
        if work.has_parts():
            typer.echo(f"--resume will continue from {work.path}.", err=True)
        raise
    typer.echo(f"Wrote the results for {rows:,} rows to {output}.", err=True)
    if errors:
        typer.echo(f"{errors:,} could not be analysed: see their `error`.", err=True)
    if errors == rows > 0:
        raise typer.Exit(1)
