"""Opens any pipeline: a ready-made one, a folder or an installed package.

spaCy is slow to import, so it is imported only when a pipeline is opened.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from importlib.resources import files
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING

from .topics import NO_TOPIC_HEAD, Topics, check_topics

if TYPE_CHECKING:
    from spacy.language import Language


def load(name: str | Path = "en", *, topics: Topics | None = None) -> "Language":
    """Open a ready-made pipeline by its name, or what `spacy.load` opens.

    `topics` are the names that `doc._.absa_categories` reports on, or a dict from
    each name to a description.
    """
    checked = None if topics is None else check_topics(topics)
    if folder := ready_made_folder(name):
        from .ready_made.weights import unpack

        nlp = unpack(folder)
        ask_about(nlp, checked or {})
    else:
        import spacy

        nlp = spacy.load(name)
        if checked is not None:
            ask_about(nlp, checked)
    return nlp


def ready_made_folder(name: str | Path) -> Path | None:
    """Only a bare string is a name: `./en` and `Path("en")` are paths."""
    folders = Path(str(files("spacy_absa.assets")), "pipelines").glob("*/config.cfg")
    return next((path.parent for path in folders if path.parent.name == name), None)


def ask_about(nlp: "Language", topics: Topics) -> None:
    from .pipeline.categories import CategoriesPipe

    heads = {n: pipe for n, pipe in nlp.pipeline if isinstance(pipe, CategoriesPipe)}
    if not heads:
        raise ValueError(NO_TOPIC_HEAD)
    for name, head in heads.items():
        head.set_topics(topics)
        # The config would have the last word once the pipeline is saved and loaded.
        nlp.get_pipe_config(name)["categories"] = None


@contextmanager
def as_source(name: str) -> Iterator[str]:
    """What a config's `source` can name. A ready-made pipeline is saved meanwhile."""
    if (folder := ready_made_folder(name)) is None:
        yield name
        return
    from .ready_made.weights import unpack

    with TemporaryDirectory() as scratch:
        unpack(folder).to_disk(scratch)
        yield scratch
