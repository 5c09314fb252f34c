"""The rule that every command follows for its output, so that no work is lost.

1. A file that the command reads, or did not write, is replaced only if the user asks.
   Call `check_output` before any long work.
2. An earlier output survives until its replacement is complete. Write through
   `replacing_file` or `replacing_directory`.
"""

import os
import shutil
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from uuid import uuid4


def check_output(
    path: Path,
    *,
    is_ours: Callable[[Path], bool],
    inputs: Iterable[str | Path | None] = (),
    overwrite: bool = False,
) -> None:
    """Refuse to replace the file or folder at `path`, unless nothing would be lost.

    `is_ours` tells from its content whether the command wrote it. If it cannot be
    read, it is not ours. `inputs` are what the command reads; those that are not on
    disk, such as a corpus's name, are passed over.
    """
    if overwrite or not path.exists():
        return
    remedy = "Choose another --output, or add --overwrite to replace it."
    for source in filter(None, inputs):
        if is_within(Path(source), path):
            raise ValueError(
                f"Writing {path} would overwrite the input {source}. {remedy}"
            )
    try:
        harmless = _is_empty(path) or is_ours(path)
    except (ValueError, OSError):
        harmless = False
    if not harmless:
        raise ValueError(
            f"{path} exists, and is not an earlier output of this command. {remedy}"
        )


def is_same_file(one: Path, other: Path) -> bool:
    return one.exists() and other.exists() and one.samefile(other)


def is_within(path: Path, outer: Path) -> bool:
    """Whether `path` exists and is `outer` or lies in it, under whatever name."""
    places = (path, *path.resolve().parents)
    return path.exists() and any(is_same_file(place, outer) for place in places)


def _is_empty(path: Path) -> bool:
    if path.is_dir():
        return not any(path.iterdir())
    return path.is_file() and path.stat().st_size == 0


@contextmanager
def replacing_file(path: Path, scratch: Path | None = None) -> Iterator[Path]:
    """A file in `scratch` or beside `path`, which becomes `path` once it is on disk."""
    draft = (scratch or path.parent) / f".{uuid4().hex}.draft"
    try:
        draft.parent.mkdir(parents=True, exist_ok=True)
        yield draft
        with draft.open("r+b") as file:
            os.fsync(file.fileno())
        if path.is_file():
            shutil.copymode(path, draft)  # What was private stays private.
        draft.replace(path)
    except OSError as error:
        raise OSError(f"Could not write {path}: {error.strerror or error}.") from error
    finally:
        if draft.exists():
            draft.unlink()


@contextmanager
def replacing_directory(path: Path) -> Iterator[Path]:
    """A folder to fill, which takes the place of `path` only once it is complete."""
    path = path.resolve()
    draft = path.with_name(f".{path.name}.draft")
    shutil.rmtree(draft, ignore_errors=True)
    draft.mkdir(parents=True)
    try:
        yield draft
        move_directory(draft, path)
    finally:
        shutil.rmtree(draft, ignore_errors=True)


def move_directory(complete: Path, path: Path) -> None:
    """Put a folder in the place of `path`, which is deleted only afterwards."""
    if path.is_file():
        raise ValueError(f"{path} is a file, and the output is a folder.")
    old = path.with_name(f".{path.name}.old")
    try:
        if path.exists():
            shutil.rmtree(old, ignore_errors=True)
            path.rename(old)
        complete.rename(path)
    finally:
        if old.exists() and not path.exists():
            old.rename(path)
    shutil.rmtree(old, ignore_errors=True)
