from pathlib import Path
from typing import Annotated

import typer
from typer import Argument, Option

from ..gpu import use_gpu
from ..loading import load
from .app import MODEL_HELP, Overwrite, app


@app.command()
def distill(
    teacher: Annotated[str, Argument(help=MODEL_HELP)],
    reviews: Annotated[Path, Argument(help="Unlabelled reviews, as for `analyze`.")],
    output: Annotated[
        Path, Option("--output", "-o", help="The folder for the small pipeline.")
    ],
    topics: Annotated[
        Path | None, Option(metavar="FILE", help="Topics to teach, as for `analyze`.")
    ] = None,
    labelled: Annotated[
        list[str] | None,
        Option(metavar="DATA", help="A labelled file or corpus to mix in. Repeatable."),
    ] = None,
    encoder: Annotated[
        str | None, Option(help="The student's Hugging Face encoder, or its folder.")
    ] = None,
    steps: Annotated[
        int | None, Option(min=1, help="By default three passes, in 200 to 4,000.")
    ] = None,
    text_column: Annotated[
        list[str] | None, Option(help="The column that holds the text. Repeatable.")
    ] = None,
    sheet: Annotated[str | None, Option(help="The sheet of a workbook.")] = None,
    encoding: Annotated[str | None, Option(help="If the guess is wrong.")] = None,
    delimiter: Annotated[str | None, Option(help="If the guess is wrong.")] = None,
    gpu_id: Annotated[int, Option(min=-1, help="The GPU, or -1 for the CPU.")] = -1,
    overwrite: Overwrite = False,
) -> None:
    """Teach a small, fast pipeline what a large one finds in your reviews."""
    from thinc.api import fix_random_seed
    from tqdm import tqdm

    from ..analysis.reviews import read_reviews
    from ..data.datasets import load_dataset
    from ..distillation import run
    from ..distillation.student import make_student
    from ..files import check_output, replacing_directory
    from ..topics import read_topics
    from ..training.outputs import is_distilled

    inputs = [teacher, reviews, topics, *(labelled or ())]
    check_output(output, is_ours=is_distilled, inputs=inputs, overwrite=overwrite)
    use_gpu(gpu_id)
    fix_random_seed(0)
    large = load(teacher, topics=read_topics(topics) if topics else None)
    rows = read_reviews(
        reviews,
        notify=lambda note: typer.echo(note, err=True),
        text_column=text_column,
        sheet=sheet,
        encoding=encoding,
        delimiter=delimiter,
    )
    texts, held_out = run.sample_texts(large, (r.text for r in rows if not r.error))
    splits = load_dataset(*labelled).splits if labelled else {"train": [], "dev": []}
    small = make_student(large, encoder)
    steps = steps or run.count_steps(texts)
    with tqdm(total=steps, unit=" steps", disable=None, leave=False) as bar:
        run.distill(
            large,
            small,
            [{"text": text} for text in texts],
            steps,
            labelled=splits["train"] + splits["dev"],
            progress=bar.update,
        )
    with replacing_directory(output) as directory:
        small.to_disk(directory)
    outcome = run.examine(large, small, held_out)
    typer.echo(f"Saved {output}. On {len(held_out):,} held-out reviews:")
    for name, score in outcome.agreement.items():
        typer.echo(f"  agreement with the teacher on {name}: F1 {score:.2f}")
    typer.echo(f"  speed-up: {outcome.speed_up:.1f} times")
