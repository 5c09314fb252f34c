"""Analyse a whole file or folder: what `spacy-absa analyze` does."""

import hashlib
import shutil
import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from importlib.util import find_spec
from pathlib import Path
from typing import Any, Literal, Unpack

import orjson
from filelock import FileLock, Timeout

from ..data.tables.reading import STDIN
from ..files import check_output, is_within
from ..limits import MAX_TEXT_LENGTH
from ..loading import ready_made_folder
from ..topics import Topics, check_topics
from .batch import to_json
from .cluster import run_on_ray
from .cores import choose_workers
from .errors import count_languages, language_advice
from .parts import OUTPUT_SUFFIXES, Counts, PartMaker, WorkFolder, pack
from .results import PARTS, is_result
from .reviews import Notify, ReadOptions, Review, input_files, read_reviews
from .workers import run_in_processes
from .writers import TooLargeForExcel, excel_text

# The same however the work is spread, since padding can move a score's last digit.
BATCH_ROWS = 1000
BATCH_BYTES = MAX_TEXT_LENGTH
# About as much as BATCH_ROWS sentences, so that long reviews are shared out as well.
BATCH_CHARACTERS = 100_000


def analyze_file(
    model: str | Path,
    source: str | Path,
    output: str | Path,
    *,
    topics: Topics | None = None,
    any_language: bool = False,
    gpu_id: int = -1,
    workers: int | Literal["auto"] | None = None,
    ray_address: str | None = None,
    resume: bool = False,
    overwrite: bool = False,
    progress: Callable[[int, int], None] = lambda done, total: None,
    notify: Notify = lambda note: None,
    **options: Unpack[ReadOptions],
) -> Counts:
    """Write one result for each row of `source`. `output` changes only at the end.

    `progress` is told how many rows are done, and how many have been read. `notify`
    is told which columns are read, and of rows that were left out for their language.
    `workers` is one process by default, since more need the calling script to have
    `if __name__ == "__main__"`.
    """
    source, work = Path(source), WorkFolder(Path(output).absolute())
    if source == STDIN:
        files = [Path(f"/dev/fd/{sys.stdin.fileno()}")]
    else:
        source.stat()
        files = input_files(source)
    _check_output(work, source, files, overwrite)
    topics = None if topics is None else check_topics(topics)
    model, model_folder = _locate(model)
    reviews = read_reviews(source, notify=notify, **options)
    if work.output.suffix.lower() == ".xlsx":
        reviews = _fitting_excel(reviews)
    with _claimed(work):
        resume = resume and work.job.exists()
        batches, total, digest = _store(reviews, work, resume, progress)
        job = {
            "input": digest,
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

        maker = PartMaker(work, model, gpu_id, topics, any_language)
        rows = errors = 0
        for counts in _make_parts(maker, batches, model_folder, workers, ray_address):
            rows, errors = rows + counts.rows, errors + counts.errors
            progress(rows, total)
        reasons = (
            e for index in range(batches if errors else 0) for e in work.errors(index)
        )
        if languages := count_languages(reasons):
            notify(language_advice(languages))
        # Again, since the user may have saved something under that name meanwhile.
        _check_output(work, source, files, overwrite)
        work.publish(batches)
    return Counts(rows, errors)


def _store(
    reviews: Iterable[Review],
    work: WorkFolder,
    resume: bool,
    progress: Callable[[int, int], None],
) -> tuple[int, int, str]:
    """Write the batches. Return how many there are, their rows and a fingerprint."""
    digest = hashlib.sha256()
    batches = total = 0
    for batch in _batches(reviews):
        data = b"[%b]" % b",".join(batch)
        digest.update(data)
        if not (resume and work.part(batches).exists()):
            work.write(work.batch(batches), data)
        batches, total = batches + 1, total + len(batch)
        progress(0, total)
    return batches, total, digest.hexdigest()


def _make_parts(
    maker: PartMaker,
    batches: int,
    model_folder: Path,
    workers: int | Literal["auto"] | None,
    ray_address: str | None,
) -> Iterable[Counts]:
    if ray_address:
        actors = None if workers == "auto" else workers
        return run_on_ray(maker, batches, ray_address, actors)
    if workers == "auto":
        # The last batch may hold a single row.
        full = sum(maker.work.batch(index).exists() for index in range(batches - 1))
        workers = 1 if maker.gpu_id >= 0 else choose_workers(full, model_folder)
    if workers and min(workers, batches) > 1:
        return run_in_processes(maker, batches, min(workers, batches))
    return map(maker, range(batches))


def _fitting_excel(reviews: Iterable[Review]) -> Iterator[Review]:
    """Refuse a text that no cell can hold before the analysis, and not after it."""
    for review in reviews:
        try:
            excel_text(review.text)
        except TooLargeForExcel as error:
            raise ValueError(f"{error} Write .csv, .parquet or .jsonl.") from None
        yield review


def _check_output(
    work: WorkFolder, source: Path, files: list[Path], overwrite: bool
) -> None:
    output = work.output
    if output.name == "-" or output.suffix.lower() not in (*OUTPUT_SUFFIXES, ""):
        raise ValueError(
            f"The output must end in one of {', '.join(OUTPUT_SUFFIXES)}, or be a "
            f"folder's name with no extension, not {output.name!r}."
        )
    is_in_source = source.is_dir() and output.resolve().is_relative_to(source.resolve())
    if is_in_source or is_within(source, work.path):
        raise ValueError(
            f"Writing {output} would overwrite or add to the input. "
            "Choose another --output."
        )
    # Not even --overwrite deletes a whole folder of the user's.
    if output.suffix:
        replaceable = output.is_file()
    else:
        replaceable = output.is_dir() and all(p.match(PARTS) for p in output.iterdir())
    if output.exists() and not replaceable:
        raise ValueError(
            f"{output} exists and is not an earlier result. Choose another --output."
        )
    check_output(output, is_ours=is_result, inputs=files, overwrite=overwrite)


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
    size = characters = 0
    for review in reviews:
        if (
            len(batch) == BATCH_ROWS
            or size >= BATCH_BYTES
            or characters >= BATCH_CHARACTERS
        ):
            yield batch
            batch, size, characters = [], 0, 0
        batch.append(pack(review))
        size += len(batch[-1])
        characters += len(review.text)
    yield batch
