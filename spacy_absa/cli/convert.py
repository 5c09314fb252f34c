from pathlib import Path
from typing import Annotated

import typer

from .app import Overwrite, app


@app.command()
def convert(
    sources: Annotated[
        list[str],
        typer.Argument(
            metavar="SOURCE...",
            help="Corpus names or labelled files. Several are pooled.",
        ),
    ],
    output: Annotated[
        Path, typer.Option("--output", "-o", help="The folder to write.")
    ],
    dev: Annotated[
        Path | None,
        typer.Option(help="A labelled dev set. By default, a tenth is split off."),
    ] = None,
    lang: Annotated[
        str | None,
        typer.Option(help="A spaCy language code. By default the corpus's, or en."),
    ] = None,
    unit: Annotated[
        str | None,
        typer.Option(help="What is labelled: each sentence, or each whole text."),
    ] = None,
    format: Annotated[
        str | None, typer.Option(help="A label table's format, such as csv.")
    ] = None,
    encoding: Annotated[
        str | None, typer.Option(help="A label table's encoding, such as cp1252.")
    ] = None,
    delimiter: Annotated[
        str | None, typer.Option(help="A label table's separator, or tab.")
    ] = None,
    overwrite: Overwrite = False,
) -> None:
    """Write .spacy files for training, and say what they hold."""
    from ..data.datasets import load_dataset, write_dataset
    from ..data.description import describe

    dataset = load_dataset(
        *sources,
        dev=dev,
        lang=lang,
        unit=unit,
        format=format,
        encoding=encoding,
        delimiter=delimiter,
    )
    typer.echo(describe(dataset))
    write_dataset(dataset, output, inputs=[*sources, dev], overwrite=overwrite)
    names = ", ".join(f"{split}.spacy" for split in dataset.splits)
    typer.echo(f"\nWrote {names} to {output}")
