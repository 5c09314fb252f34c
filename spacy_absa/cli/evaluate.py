from pathlib import Path
from typing import Annotated

import typer

from ..files import is_same_file
from ..loading import load
from .app import MODEL_HELP, app


@app.command()
def evaluate(
    model: Annotated[str, typer.Argument(help=MODEL_HELP)],
    data: Annotated[
        str, typer.Argument(help="A corpus name, labelled file or converted folder.")
    ],
    output: Annotated[
        Path | None, typer.Option(help="Write the scores here, as JSON.")
    ] = None,
    mistakes: Annotated[
        Path | None, typer.Option(help="Write the texts it got wrong, as JSON Lines.")
    ] = None,
    gpu_id: Annotated[int, typer.Option(help="A GPU's number; -1 for the CPU.")] = -1,
) -> None:
    """Score a pipeline on labelled texts; for a corpus, on its test set."""
    import srsly
    from spacy.cli._util import setup_gpu

    from ..data.datasets import load_test_records
    from ..training import evaluation

    for path in filter(None, (output, mistakes)):
        if is_same_file(path, Path(data)):
            raise ValueError(f"{path} is the labelled data. Write to another file.")
        path.parent.mkdir(parents=True, exist_ok=True)
    records = load_test_records(data)
    setup_gpu(gpu_id, silent=True)
    scores, examples = evaluation.evaluate(load(model), records)
    typer.echo(f"{len(records):,} texts\n{evaluation.format_scores(scores)}")
    if output:
        srsly.write_json(output, scores)
    if mistakes:
        srsly.write_jsonl(mistakes, evaluation.find_mistakes(examples))
