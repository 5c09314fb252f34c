from contextlib import nullcontext
from dataclasses import replace
from pathlib import Path
from typing import Annotated

import typer

from ..gpu import use_gpu
from ..loading import as_source
from .app import Overwrite, app


@app.command(
    context_settings={"allow_extra_args": True, "ignore_unknown_options": True}
)
def train(
    context: typer.Context,
    data: Annotated[
        str, typer.Argument(help="A corpus name, labelled file or converted folder.")
    ],
    output: Annotated[Path, typer.Option(help="The folder to put model-best in.")],
    dev: Annotated[
        Path | None, typer.Option(help="Labelled texts to choose the checkpoint on.")
    ] = None,
    lang: Annotated[str | None, typer.Option(help="A language code.")] = None,
    encoder: Annotated[
        str | None, typer.Option(help="A Hugging Face model's name or folder.")
    ] = None,
    unit: Annotated[
        str | None,
        typer.Option(help="Read each 'sentence' alone, or the whole 'text'."),
    ] = None,
    config: Annotated[
        str, typer.Option(help="cpu, gpu, paper, or a config file.")
    ] = "cpu",
    components: Annotated[
        str | None,
        typer.Option(help="The heads to train, such as absa_term,absa_categories."),
    ] = None,
    start: Annotated[
        str | None, typer.Option("--from", help="A pipeline to adapt, such as en.")
    ] = None,
    gpu_id: Annotated[int, typer.Option(help="A GPU's number; -1 for the CPU.")] = -1,
    overwrite: Overwrite = False,
) -> None:
    """Train a pipeline. Further --section.key options go to spaCy."""
    import spacy
    from spacy.cli._util import parse_config_overrides

    from ..data.datasets import load_dataset
    from ..data.description import describe
    from ..training import run
    from ..training.config import fill_config, unit_of
    from ..training.evaluation import evaluate, format_progress, score_start
    from ..training.outputs import check_training_output

    if start and (encoder or lang or unit):
        raise ValueError("--from keeps that pipeline's encoder, language and unit.")
    overrides = parse_config_overrides(context.args)
    check_training_output(output, [data, dev, encoder, config, start], overwrite)
    use_gpu(gpu_id)
    dataset = load_dataset(data, dev=dev, lang=lang, unit=unit)
    with as_source(start) if start else nullcontext() as source:
        filled = fill_config(
            dataset,
            config,
            encoder=encoder,
            components=components.split(",") if components else None,
            start=source,
            lang=lang,
            unit=unit,
            overrides=overrides,
        )
        dataset = replace(dataset, lang=filled["nlp"]["lang"], unit=unit_of(filled))
        typer.echo(describe(dataset))
        held_out = dataset.splits["dev"]
        before = score_start(spacy.load(source), held_out) if source else {}
        trained = run.train(filled, dataset, output, gpu_id=gpu_id)
    if start:
        after, _ = evaluate(spacy.load(trained), held_out)
        typer.echo(format_progress(before, after, len(held_out)))
    typer.echo(f"Saved {trained}")
