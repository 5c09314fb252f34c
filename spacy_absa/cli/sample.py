import sys
from pathlib import Path
from typing import Annotated

import typer
from typer import Argument, Option

from .app import MODEL_HELP, Overwrite, app


@app.command()
def sample(
    model: Annotated[str, Argument(help=MODEL_HELP)],
    source: Annotated[
        Path, Argument(metavar="REVIEWS", help="Anything that `analyze` reads.")
    ],
    output: Annotated[
        Path,
        Option("--output", "-o", help="An .xlsx or .csv table, or Label Studio .json."),
    ],
    size: Annotated[int, Option(help="How many sentences to choose.")] = 200,
    topics: Annotated[
        Path | None, Option(metavar="FILE", help="Your topics, as for `analyze`.")
    ] = None,
    terms: Annotated[bool, Option(help="Whether to label terms too.")] = True,
    exclude: Annotated[
        list[Path] | None,
        Option(metavar="FILE", help="A labelled file, whose texts are not chosen."),
    ] = None,
    seed: Annotated[int, Option(help="Another seed gives other sentences.")] = 0,
    any_language: Annotated[
        bool, Option("--any-language", help="Choose from other languages too.")
    ] = False,
    text_column: Annotated[list[str] | None, Option(help="As for `analyze`.")] = None,
    pros_column: Annotated[list[str] | None, Option(help="As for `analyze`.")] = None,
    cons_column: Annotated[list[str] | None, Option(help="As for `analyze`.")] = None,
    sheet: Annotated[str | None, Option(help="As for `analyze`.")] = None,
    format_: Annotated[str | None, Option("--format", help="As for `analyze`.")] = None,
    encoding: Annotated[str | None, Option(help="As for `analyze`.")] = None,
    delimiter: Annotated[str | None, Option(help="As for `analyze`.")] = None,
    header: Annotated[bool | None, Option(help="As for `analyze`.")] = None,
    gpu_id: Annotated[int, Option(min=-1, help="The GPU, or -1 for the CPU.")] = -1,
    overwrite: Overwrite = False,
) -> None:
    """Choose sentences and pre-fill their labels, to correct and then train on."""
    from tqdm import tqdm

    from ..sampling.run import sample_file
    from ..topics import read_topics

    with tqdm(unit=" sentences", disable=None, leave=False) as bar:
        suggestions = sample_file(
            model,
            source,
            output,
            size=size,
            topics=read_topics(topics) if topics else None,
            with_terms=terms,
            seed=seed,
            exclude=exclude or (),
            any_language=any_language,
            overwrite=overwrite,
            gpu_id=gpu_id,
            notify=lambda note: bar.write(note, file=sys.stderr),
            progress=bar.update,
            text_column=text_column,
            pros_column=pros_column,
            cons_column=cons_column,
            sheet=sheet,
            format=format_,
            encoding=encoding,
            delimiter=delimiter,
            header=header,
        )
    typer.echo(f"Wrote {len(suggestions):,} sentences to {output}.", err=True)
