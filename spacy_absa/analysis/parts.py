"""The folder in which a run keeps its work until all of it is done.

The input is cut into numbered batches, and each becomes a part of the result. A part
appears whole or not at all, and making it twice does no harm. That is what lets a
run resume, and Ray retry, with no row lost or repeated.
"""

import shutil
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import NamedTuple
from uuid import uuid4

import orjson

from ..files import replacing_file
from ..records import FORMAT_VERSION, Record
from ..topics import Topics
from .batch import Analyzer, to_json
from .flat import write_csv, write_parquet
from .results import PARTS, UNFINISHED
from .reviews import Review

FLAT_WRITERS = {".csv": write_csv, ".parquet": write_parquet}
OUTPUT_SUFFIXES = (".jsonl", *FLAT_WRITERS)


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
        return self.path / "job.json"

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
            self.parts.rename(self.output)
            return
        with replacing_file(self.output, self.scratch) as temporary:
            if write := FLAT_WRITERS.get(self.output.suffix.lower()):
                write(records, temporary)
            else:
                with temporary.open("wb") as file:
                    file.writelines(part.read_bytes() for part in parts)

    def remove_output(self) -> None:
        if self.output.is_dir():
            # Moved first, because a folder that is half deleted looks like a result.
            shutil.rmtree(self.output.rename(self.scratch / uuid4().hex))
        else:
            self.output.unlink(missing_ok=True)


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
            data = part.read_bytes()
        else:
            data = self._analyze([Review(*r) for r in orjson.loads(batch.read_bytes())])
            self.work.write(part, data)
        batch.unlink(missing_ok=True)
        rows = data.count(b"\n")
        return Counts(rows, rows - data.count(b'"error":null}\n'))

    def _analyze(self, reviews: list[Review]) -> bytes:
        results = iter(self.analyzer.analyze(r.text for r in reviews if not r.error))
        lines = []
        for id_, text, meta, error in reviews:
            result = {"error": error} if error else next(results)
            error = result.pop("error")
            record = {"version": FORMAT_VERSION, "id": id_, "text": text, **result}
            lines.append(to_json({**record, "meta": meta, "error": error}) + b"\n")
        return b"".join(lines)
