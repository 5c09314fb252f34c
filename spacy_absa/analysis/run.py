"""Analyse a whole file or folder: what `spacy-absa analyze` does."""

import hashlib
import shutil
import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from importlib.util import find_spec
from pathlib import Path
from typing import Any

import orjson
from filelock import FileLock, Timeout

from ..data.tables import STDIN
from ..files import is_same_file
from ..limits import MAX_TEXT_LENGTH
from ..loading import ready_made_folder
from ..topics import Topics, check_topics
from .batch import to_json
from .cluster import run_on_ray
from .errors import count_languages, describe_languages
from .parts import OUTPUT_SUFFIXES, Counts, PartMaker, WorkFolder
from .results import PARTS
from .reviews import Review, input_files, read_reviews
from .workers import run_in_processes

# The same however the work is spread, since padding can move a score's last digit.
BATCH_ROWS = 1000
BATCH_BYTES = MAX_TEXT_LENGTH


def analyze_file(
    model: str | Path,
    source: Path,
    output: Path,
    *,
    topics: Topics | None = None,
    any_language: bool = False,
    text_column: str | None = None,
    id_column: str | None = None,
    sheet: str | None = None,
    gpu_id: int = -1,
    workers: int | None = None,
    ray_address: str | None = None,
    resume: bool = False,
    progress: Callable[[int, int], None] = lambda done, total: None,
    notify: Callable[[str], None] = lambda note: None,
) -> Counts:
    """Write one result for each row of `source`. `output` appears only when complete.

    `progress` is told how many rows are done, and how many have been read. `notify`
    is told of rows that were left out for their language.
    """
    work = WorkFolder(output.absolute())
    _check_output(work, source)
    topics = None if topics is None else check_topics(topics)
    model, model_folder = _locate(model)
    reviews = read_reviews(
        source, text_column=text_column, id_column=id_column, sheet=sheet
    )
    with _claimed(work):
        resume = resume and work.job.exists()
        digest = hashlib.sha256()
        batches = total = 0
        for batch in _batches(reviews):
            data = b"[%b]" % b",".join(batch)
            digest.update(data)
            if not (resume and work.part(batches).exists()):
                work.write(work.batch(batches), data)
            batches, total = batches + 1, total + len(batch)
            progress(0, total)
        job = {
            "input": digest.hexdigest(),
            "model": _fingerprint(model_folder),
            "topics": topics,
            "language check": any_language or None,
        }
        if resume:
            _check_unchanged(work, job)
        else:
            work.job.unlink(missing_ok=True)
            _empty(work.parts)
            work.write(work.job, to_json(job))
        work.parts.mkdir(exist_ok=True)
        # If this run dies, an earlier result must not be taken for its own.
        work.remove_output()

        maker = PartMaker(work, model, gpu_id, topics, any_language)
        made: Iterable[Counts]
        if ray_address:
            made = run_on_ray(maker, batches, ray_address, workers)
        elif workers and min(workers, batches) > 1:
            made = run_in_processes(maker, batches, min(workers, batches))
        else:
            made = map(maker, range(batches))
        rows = errors = 0
        for counts in made:
            rows, errors = rows + counts.rows, errors + counts.errors
            progress(rows, total)
        reasons = (
            e for index in range(batches if errors else 0) for e in work.errors(index)
        )
        if languages := count_languages(reasons):
            where = describe_languages(languages)
            notify(f"{languages.total():,} of the rows are {where}.")
        work.publish(batches)
    return Counts(rows, errors)


def _check_output(work: WorkFolder, source: Path) -> None:
    output = work.output
    if output.name == "-" or output.suffix.lower() not in (*OUTPUT_SUFFIXES, ""):
        raise ValueError(
            f"The output must end in one of {', '.join(OUTPUT_SUFFIXES)}, or be a "
            f"folder's name with no extension, not {output.name!r}."
        )
    if source == STDIN:
        files = [Path(f"/dev/fd/{sys.stdin.fileno()}")]
    else:
        source.stat()
        files = input_files(source)
    here, there = source.resolve(), output.resolve()
    if (
        there.is_relative_to(here)
        or any(here.is_relative_to(path) for path in (there, work.path.resolve()))
        or any(is_same_file(file, output) for file in files)
    ):
        raise ValueError(
            f"Writing {output} would overwrite or add to the input. "
            "Choose another --output."
        )
    if output.suffix:
        replaceable = output.is_file()
    else:
        replaceable = output.is_dir() and all(p.match(PARTS) for p in output.iterdir())
    if output.exists() and not replaceable:
        raise ValueError(
            f"{output} exists and is not an earlier result. Choose another --output."
        )


def _locate(model: str | Path) -> tuple[str | Path, Path]:
    """What to pass to `load`, and the folder that holds the pipeline."""
    if folder := ready_made_folder(model):
        return model, folder
    if (Path(model) / "config.cfg").is_file():
        return Path(model).resolve(), Path(model)
    spec = find_spec(str(model)) if str(model).isidentifier() else None
    if spec and spec.origin and Path(spec.origin).with_name("meta.json").is_file():
        return str(model), Path(spec.origin).parent
    raise ValueError(
        f"{model} is not a ready-made pipeline such as en, an installed one or a "
        "pipeline's folder, which has a config.cfg. Training saves one as model-best."
    )


def _fingerprint(folder: Path) -> str:
    digest = hashlib.sha256()
    for path in sorted(folder.rglob("*")):
        if path.is_file() and path.suffix != ".pyc":
            with path.open("rb") as file:
                digest.update(hashlib.file_digest(file, "sha256").digest())
    return digest.hexdigest()


def _check_unchanged(work: WorkFolder, job: dict[str, Any]) -> None:
    earlier = orjson.loads(work.job.read_bytes())
    if changed := [name for name in job if earlier.get(name) != job[name]]:
        raise ValueError(
            f"Cannot resume: the {' and the '.join(changed)} changed after "
            f"{work.path} was begun. Use the same files and column options as then, "
            "or leave out --resume to start again."
        )


@contextmanager
def _claimed(work: WorkFolder) -> Iterator[None]:
    """Keep other runs out of the folder, and remove it unless it is worth resuming."""
    lock = FileLock(work.path / "lock", blocking=False)
    if any(work.path.glob("*")) and not any(
        path.exists() for path in (work.scratch, Path(lock.lock_file))
    ):
        raise ValueError(f"{work.path} is in the way. Choose another --output.")
    work.scratch.mkdir(parents=True, exist_ok=True)
    try:
        lock.acquire()
    except Timeout:
        raise ValueError(f"Another run is writing {work.output}.") from None
    finished = False
    try:
        _empty(work.scratch)
        yield
        finished = True
    finally:
        lock.release()
        if finished or not work.has_parts():
            shutil.rmtree(work.path, ignore_errors=True)


def _empty(folder: Path) -> None:
    folder.mkdir(exist_ok=True)
    for path in folder.iterdir():
        if path.is_dir():
            shutil.rmtree(path)
        else:
            path.unlink()


def _batches(reviews: Iterable[Review]) -> Iterator[list[bytes]]:
    """Reviews as JSON. No reviews give one empty batch, and so an empty result."""
    batch: list[bytes] = []
    size = 0
    for review in reviews:
        if len(batch) == BATCH_ROWS or size >= BATCH_BYTES:
            yield batch
            batch, size = [], 0
        batch.append(to_json(tuple(review)))
        size += len(batch[-1])
    yield batch
