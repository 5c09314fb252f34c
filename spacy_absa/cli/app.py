import typer

app = typer.Typer(
    name="spacy-absa",
    help="Aspect-based sentiment analysis: what is praised or blamed, and where.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
)
