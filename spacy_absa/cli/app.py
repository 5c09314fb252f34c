from typing import Annotated

import typer

MODEL_HELP = "A ready-made pipeline such as en, or a pipeline's folder or package."

Overwrite = Annotated[
    bool,
    typer.Option(
        "--overwrite",
        help="Replace the output even if this command reads it or did not write it.",
    ),
]

app = typer.Typer(
    name="spacy-absa",
    help="Aspect-based sentiment analysis: what is praised or blamed, and where.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
)
