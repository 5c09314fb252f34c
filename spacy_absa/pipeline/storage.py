"""The format version and checksums that each saved component carries."""

import zlib
from collections.abc import Iterable
from pathlib import Path
from typing import Any, Self

import srsly

from ..records import FORMAT_VERSION, check_version

MANIFEST = "manifest.json"
_CHECKED_FILES = ("cfg", "model")


class VerifiedStorage:
    """Mixin for a trainable pipe: refuses to load damaged or newer files."""

    def to_disk(self, path: str | Path, *, exclude: Iterable[str] = ()) -> None:
        super().to_disk(path, exclude=exclude)  # type: ignore[misc]
        files = [Path(path, name) for name in _CHECKED_FILES if name not in exclude]
        checksums = {file.name: _checksum(file) for file in files}
        manifest = {"version": FORMAT_VERSION, "crc32": checksums}
        srsly.write_json(Path(path, MANIFEST), manifest)

    def from_disk(self, path: str | Path, *, exclude: Iterable[str] = ()) -> Self:
        _verify(Path(path))
        return super().from_disk(path, exclude=exclude)  # type: ignore[misc]


def _checksum(path: Path) -> int:
    checksum = 0
    with path.open("rb") as file:
        while chunk := file.read(1 << 20):
            checksum = zlib.crc32(chunk, checksum)
    return checksum


def _verify(directory: Path) -> None:
    def damaged(name: str) -> ValueError:
        return ValueError(
            f"The pipeline is damaged: {directory / name} is missing or has changed "
            "since it was saved. Copy or install the pipeline again."
        )

    try:
        manifest: Any = srsly.read_json(directory / MANIFEST)
        version = manifest["version"]
        checksums = dict(manifest["crc32"]) if version <= FORMAT_VERSION else {}
    except (ValueError, KeyError, TypeError) as error:
        raise damaged(MANIFEST) from error
    check_version(version, str(directory))
    for name, checksum in checksums.items():
        file = directory / name
        if not file.is_file() or _checksum(file) != checksum:
            raise damaged(name)
