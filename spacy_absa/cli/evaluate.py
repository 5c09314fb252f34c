from functools import partial
from pathlib import Path
from typing import Annotated

import typer

from ..files import check_output, replacing_file
from ..gpu import use_gpu
from ..loading import load
from .app import MODEL_HELP, Overwrite, app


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
    overwrite: Overwrite = False,
) -> None:
    """Score a pipeline on labelled texts; for a corpus, on its test set."""
    import srsly

    from ..data.datasets import load_test_records
    from ..training import evaluation, outputs

    if output and mistakes and output.resolve() == mistakes.resolve():
        raise ValueError("--output and --mistakes name the same file.")
    records = load_test_records(data)
    is_mistakes = partial(outputs.is_uncorrected_mistakes, records=records)
    for path, is_ours in ((output, outputs.is_scores), (mistakes, is_mistakes)):
        if path:
            check_output(path, is_ours=is_ours, inputs=[data], overwrite=overwrite)
    use_gpu(gpu_id)
    scores, examples = evaluation.evaluate(load(model), records)
    if output:
        with replacing_file(output) as draft:
            srsly.write_json(draft, scores)
    if mistakes:
        with replacing_file(mistakes) as draft:
            srsly.write_jsonl(draft, evaluation.find_mistakes(examples))
    typer.echo(f"{len(records):,} texts\n{evaluation.format_scores(scores)}")
