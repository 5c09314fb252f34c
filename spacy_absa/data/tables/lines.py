"""Text files, in any encoding and perhaps gzipped, and their lines."""

import codecs
import gzip
import shutil
import sys
import weakref
import zlib
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from io import TextIOWrapper
from itertools import filterfalse, islice
from pathlib import Path
from tempfile import mkdtemp
from typing import IO, Any

from ...limits import MAX_RECORD_BYTES
from .rows import Row

STDIN = Path("-")
GZIP = ".gz"
TOO_LARGE = f"The record is larger than the limit of {MAX_RECORD_BYTES >> 20} MB."


class TextFile:
    """A file that can be read several times. `-` is standard input."""

    def __init__(self, path: Path, encoding: str | None = None) -> None:
        self.name = "Standard input" if path == STDIN else str(path)
        self._is_gzipped = path.suffix.lower() == GZIP
        self._path = self._spool(path) if path == STDIN or path.is_fifo() else path
        self.encoding = _codec(encoding or self._guess_encoding())

    @contextmanager
    def open(self) -> Iterator[IO[str]]:
        # As people use the name, UTF-8 may begin with a byte-order mark.
        codec = "utf-8-sig" if self.encoding == "utf-8" else self.encoding
        try:
            with self._bytes() as data, TextIOWrapper(data, codec, newline="") as file:
                yield file
        except UnicodeError as error:
            raise ValueError(
                f"{self.name} is not all in {self.encoding}{_near(error)}. Save it as "
                'UTF-8 (in Excel, "CSV UTF-8"), or give `analyze` its --encoding.'
            ) from None

    def lines(self) -> Iterator[str | None]:
        """Each line with its line end, or None for one that is past the size limit."""
        with self.open() as file:
            lines = iter(lambda: file.readline(MAX_RECORD_BYTES + 1), "")
            for line in lines:
                yield line if len(line.encode()) <= MAX_RECORD_BYTES else None
                while line and not line.endswith(("\n", "\r")):
                    line = next(lines, "")

    @contextmanager
    def _bytes(self) -> Iterator[Any]:
        try:
            with (gzip.open if self._is_gzipped else open)(self._path, "rb") as data:
                yield data
        except (gzip.BadGzipFile, EOFError, zlib.error) as error:
            raise ValueError(f"{self.name} cannot be unzipped: {error}.") from None

    def _spool(self, pipe: Path) -> Path:
        folder = mkdtemp()
        weakref.finalize(self, shutil.rmtree, folder, ignore_errors=True)
        copy = Path(folder, "input")
        source = sys.stdin.fileno() if pipe == STDIN else pipe
        with open(source, "rb", closefd=pipe != STDIN) as data, copy.open("wb") as file:
            shutil.copyfileobj(data, file)
        return copy

    def _guess_encoding(self) -> str:
        import chardet

        with self._bytes() as data:
            blocks = iter(lambda: data.read(4096), b"")
            # The first accent may come after megabytes of ASCII, which tell nothing.
            sample = [
                next(blocks, b""),
                *islice(filterfalse(bytes.isascii, blocks), 64),
            ]
        guess = chardet.detect(
            b"".join(sample),
            encoding_era=chardet.EncodingEra.MODERN_WEB,
            compat_names=False,
        )
        return guess["encoding"] or "utf-8"


def _codec(encoding: str) -> str:
    try:
        "".encode(encoding)  # Which also refuses codecs that are not for text.
        name = codecs.lookup(encoding).name
    except LookupError:
        raise ValueError(
            f"There is no encoding {encoding!r}. Give one such as utf-8 or cp1252."
        ) from None
    return "utf-8" if name in ("ascii", "utf-8-sig") else name


def _near(error: UnicodeError) -> str:
    if not isinstance(error, UnicodeDecodeError):
        return ""
    return f", near {error.object[max(0, error.start - 30) : error.end + 10]!r}"


def read_lines(path: Path) -> Iterator[str | None]:
    return TextFile(path).lines()


def sound_rows(path: Path, rows: Iterable[Row]) -> Iterator[Row]:
    """Stop at the first row that has an error."""
    for row in rows:
        if row.error:
            raise ValueError(f"{path}, line {row.number}: {row.error}")
        yield row


def numbered_lines(path: Path) -> Iterator[tuple[int, str]]:
    """The lines that are not blank, without their line ends."""
    for row in sound_rows(path, text_rows(read_lines(path))):
        if row.cells["text"].strip():
            yield row.number, row.cells["text"]


def text_rows(lines: Iterable[str | None]) -> Iterator[Row]:
    for number, line in enumerate(lines, 1):
        if line is None:
            yield Row(number, {}, TOO_LARGE)
        else:
            yield Row(number, {"text": line.rstrip("\r\n")})
