from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Annotated

import typer

from ..gpu import use_gpu
from .app import app


@app.command()
def check_gpu(
    gpu_id: Annotated[int, typer.Option(help="A GPU's number; -1 for the CPU.")] = 0,
    data: Annotated[
        str, typer.Option(help="A corpus or labelled file with every kind of label.")
    ] = "starter",
    config: Annotated[str, typer.Option(help="cpu, gpu, or a config file.")] = "cpu",
    encoder: Annotated[
        str | None, typer.Option(help="A Hugging Face model's name or folder.")
    ] = None,
    steps: Annotated[int, typer.Option(min=1, help="How long to train.")] = 200,
    texts: Annotated[int, typer.Option(min=1, help="How many to predict.")] = 1000,
) -> None:
    """Check and time training, loading, prediction and threads on a GPU."""
    from ..data.datasets import load_dataset
    from ..heads import HEADS
    from ..training.config import fill_config
    from ..training.device_check import check_device

    use_gpu(gpu_id)
    dataset = load_dataset(data)
    overrides = {"training.max_steps": steps, "training.eval_frequency": steps}
    filled = fill_config(
        dataset, config, encoder=encoder, components=list(HEADS), overrides=overrides
    )
    passed = True
    with TemporaryDirectory() as folder:
        for check in check_device(filled, dataset, Path(folder), gpu_id, texts):
            verdict = "ok" if check.passed else "FAILED"
            typer.echo(f"{verdict:<7}{check.name:<12}{check.result}")
            passed &= check.passed
    if not passed:
        raise typer.Exit(1)
