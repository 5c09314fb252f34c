"""The commands. Each imports what it needs when it runs, so `--help` is instant."""

import sys

from . import analyze, convert, evaluate, optimize, report, train  # noqa: F401
from .app import app


def main() -> None:
    try:
        app(prog_name="spacy-absa")
    except (ValueError, OSError) as error:
        sys.exit(f"Error: {error}")
