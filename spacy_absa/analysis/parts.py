"""The folder in which a run keeps its work until all of it is done.

The input is cut into numbered batches, and each becomes a part of the result. A part
appears whole or not at all, and making it twice does no harm. That is what lets a
run resume, and Ray retry, with no row lost or repeated.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import starmap
from pathlib import Path
from typing import Any, NamedTuple

import orjson

from ..files import move_directory, replacing_file
from ..records import Record
from ..topics import Topics
from .batch import Analyzer, to_json
from .passages import Passage
from .results import JOB, PARTS, UNFINISHED
from .reviews import Review
from .writers import write_csv, write_parquet, write_xlsx

FLAT_WRITERS = {".csv": write_csv, ".parquet": write_parquet, ".xlsx": write_xlsx}
OUTPUT_SUFFIXES = (".jsonl", *FLAT_WRITERS)


def pack(review: Review) -> bytes:
    """A review as a batch stores it."""
    return to_json([*review[:-1], *map(tuple, review.passages)])


def _review(
    id_: Any, text: str, meta: Record, error: str | None, *spans: Any
) -> Review:
    return Review(id_, text, meta, error, list(starmap(Passage, spans)))


class Counts(NamedTuple):
    rows: int
    errors: int


@dataclass(frozen=True)
class WorkFolder:
    output: Path

    @property
    def path(self) -> Path:
        return self.output.with_name(self.output.name + UNFINISHED)

    @property
    def job(self) -> Path:
        """Fingerprints of the input and the model that the parts were made from."""
        return self.path / JOB

    @property
    def parts(self) -> Path:
        return self.path / "parts"

    @property
    def scratch(self) -> Path:
        return self.path / "scratch"

    def batch(self, index: int) -> Path:
        return self.scratch / f"batch-{index}.json"

    def part(self, index: int) -> Path:
        return self.parts / PARTS.replace("*", f"{index:08}")

    def errors(self, index: int) -> list[str]:
        """Those of one part's rows."""
        rows = map(orjson.loads, self.part(index).read_bytes().splitlines())
        return [row["error"] for row in rows if row["error"]]

    def has_parts(self) -> bool:
        return any(self.parts.glob(PARTS))

    def write(self, path: Path, data: bytes) -> None:
        with replacing_file(path, self.scratch) as temporary:
            temporary.write_bytes(data)

    def publish(self, count: int) -> None:
        """Make the output out of the parts, in one step that cannot be half done."""
        parts = [self.part(index) for index in range(count)]

        def records() -> Iterator[Record]:
            for part in parts:
                yield from map(orjson.loads, part.read_bytes().splitlines())

        if not self.output.suffix:
            move_directory(self.parts, self.output)
            return
        with replacing_file(self.output, self.scratch) as temporary:
            if write := FLAT_WRITERS.get(self.output.suffix.lower()):
                write(records, temporary)
            else:
                with temporary.open("wb") as file:
                    file.writelines(part.read_bytes() for part in parts)


@dataclass
class PartMaker:
    """Turns a batch into its part. Each process has one, and loads the model once."""

    work: WorkFolder
    model: str | Path
    gpu_id: int
    topics: Topics | None = None
    any_language: bool = False

    @cached_property
    def analyzer(self) -> Analyzer:
        return Analyzer(
            self.model,
            topics=self.topics,
            any_language=self.any_language,
            gpu_id=self.gpu_id,
        )

    def __call__(self, index: int) -> Counts:
        part, batch = self.work.part(index), self.work.batch(index)
        if part.exists():
            records = list(map(orjson.loads, part.read_bytes().splitlines()))
        else:
            reviews = list(starmap(_review, orjson.loads(batch.read_bytes())))
            records = list(self.analyzer.records(reviews))
            self.work.write(part, b"".join(to_json(r) + b"\n" for r in records))
        batch.unlink(missing_ok=True)
        return Counts(len(records), sum(bool(r["error"]) for r in records))
