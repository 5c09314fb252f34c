"""The commands. Each imports what it needs when it runs, so `--help` is instant."""

import io
import sys

from ..analysis.errors import PipelineFault
from . import (  # noqa: F401
    analyze,
    check_gpu,
    convert,
    distill,
    evaluate,
    optimize,
    report,
    sample,
    topics,
    train,
)
from .app import app


def main() -> None:
    if isinstance(sys.stdout, io.TextIOWrapper):
        # A code page such as cp1252 lacks most of the world's letters.
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        app(prog_name="spacy-absa")
    except (ValueError, OSError, PipelineFault) as error:
        sys.exit(f"Error: {error}")
