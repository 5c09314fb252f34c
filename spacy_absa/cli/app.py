import typer

MODEL_HELP = "A ready-made pipeline such as en, or a pipeline's folder or package."

app = typer.Typer(
    name="spacy-absa",
    help="Aspect-based sentiment analysis: what is praised or blamed, and where.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
)
