import logging
import time
import warnings
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from ..loading import load
from .app import MODEL_HELP, Overwrite, app

if TYPE_CHECKING:
    from spacy.language import Language

    from ..records import Record


@app.command()
def optimize(
    model: Annotated[str, typer.Argument(help=MODEL_HELP)],
    output: Annotated[Path, typer.Option(help="The folder for the result.")],
    data: Annotated[
        str | None,
        typer.Option(help="A corpus or labelled file, to compare scores and speed on."),
    ] = None,
    overwrite: Overwrite = False,
) -> None:
    """Make a smaller and faster copy of a pipeline, with an int8 ONNX encoder."""
    from wasabi import table

    from ..data.datasets import load_test_records
    from ..files import check_output, replacing_directory
    from ..pipeline.quantize import quantize
    from ..training.outputs import is_optimized

    check_output(
        output, is_ours=is_optimized, inputs=[model, data], overwrite=overwrite
    )
    records = load_test_records(data) if data else []
    nlp = load(model)
    before = _measure(nlp, records)
    # The exporter's notices are about PyTorch's internals, not this pipeline.
    logging.getLogger("torch.onnx").setLevel(logging.ERROR)
    with warnings.catch_warnings(action="ignore", category=FutureWarning):
        quantize(nlp)
    with replacing_directory(output) as directory:
        nlp.to_disk(directory)
    after = _measure(load(output), records)
    rows = [(name, before[name], after[name]) for name in before]
    typer.echo(table(rows, header=("", "before", "after"), aligns=("l", "r", "r")))
    typer.echo(f"Saved {output}")


def _measure(nlp: "Language", records: "list[Record]") -> dict[str, str]:
    from ..training.evaluation import evaluate

    figures = {"megabytes": f"{len(nlp.to_bytes()) / 1e6:.1f}"}
    if records:
        scores, _ = evaluate(nlp, records)  # which also warms the pipeline up
        figures |= {
            n: f"{x:.4f}" for n, x in scores.items() if n.endswith(("_f", "_acc"))
        }
        start = time.perf_counter()
        n_texts = sum(1 for _ in nlp.pipe(record["text"] for record in records))
        figures["texts a second"] = f"{n_texts / (time.perf_counter() - start):.0f}"
    return figures
