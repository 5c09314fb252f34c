"""Stream the rows of a user's file, whatever its format."""

from collections.abc import Collection, Iterator
from contextlib import contextmanager
from itertools import chain, islice, takewhile
from pathlib import Path
from typing import Any

from .delimited import delimited_table, sniff
from .lines import STDIN, display_name, json_rows, read_lines, text_rows
from .rows import SAMPLE_ROWS, Row, Table, without_gaps

__all__ = ["FORMATS", "STDIN", "Row", "Table", "read_json_lines", "read_table"]

FORMATS = {
    ".csv": "csv",
    ".tsv": "csv",
    ".xlsx": "excel",
    ".xlsm": "excel",
    ".parquet": "parquet",
    ".jsonl": "jsonl",
    ".ndjson": "jsonl",
    ".json": "jsonl",
    ".txt": "text",
}


def read_json_lines(path: Path) -> Iterator[Row]:
    """One row for each line that is not blank. A bad line gives a row with `error`."""
    return json_rows(read_lines(path))


def read_table(
    path: Path, *, expect: Collection[str] = (), sheet: str | None = None
) -> Table:
    """Open a table. Plain text has the one column `text`; `-` is standard input.

    `expect` holds likely column names, which help to find the header below a title
    and the right sheet of a workbook. CSV cells are strings, or None where a row
    ends early. The other formats keep their own types.
    """
    kind = "text" if path == STDIN else FORMATS.get(path.suffix.lower())
    if kind is None:
        path.stat()
        raise ValueError(
            f"{path} is not in a format that can be read. "
            f"Save it as one of {', '.join(FORMATS)}."
        )
    if kind == "excel":
        from .workbooks import workbook_table  # openpyxl is slow to import.

        return workbook_table(path, expect, sheet)
    if sheet is not None:
        raise ValueError(f"{path} is not a workbook, so it has no sheet {sheet!r}.")
    if kind == "parquet":
        return _parquet_table(path)

    name, lines = display_name(path), read_lines(path)
    head = list(islice(lines, SAMPLE_ROWS))
    sample = [line for line in takewhile(bool, head) if line]
    lines = chain(head, lines)
    if kind == "text":
        kind = _kind_of_text(path, sample, expect)
    if kind == "csv":
        return delimited_table(name, sample, lines, expect)
    if kind == "jsonl":
        return _json_table(name, json_rows(lines))
    return Table(name, ["text"], without_gaps(text_rows(lines), ["text"]))


def _kind_of_text(path: Path, sample: list[str], expect: Collection[str]) -> str:
    """A pipe has no extension, and Excel saves tab-separated tables as .txt."""
    if any(not row.error for row in json_rows(sample[:1])):
        return "jsonl"
    header, _ = sniff(display_name(path), sample, [*expect, "id"])
    lone_name = path == STDIN and header.position == 0
    return "csv" if header.hits and (header.width > 1 or lone_name) else "text"


def _json_table(name: str, rows: Iterator[Row]) -> Table:
    head = list(islice(rows, SAMPLE_ROWS))
    if not head:
        raise ValueError(f"{name} is empty.")
    if all(row.error for row in head):
        raise ValueError(f"{name}, line {head[0].number}: {head[0].error}")
    columns = dict.fromkeys(key for row in head for key in row.cells)
    return Table(name, list(columns), chain(head, rows))


def _parquet_table(path: Path) -> Table:
    import pyarrow as pa
    from pyarrow.parquet import ParquetFile

    @contextmanager
    def explained() -> Iterator[None]:
        try:
            yield
        except (pa.ArrowException, OSError, ValueError, OverflowError) as error:
            raise ValueError(f"{path} cannot be read as Parquet: {error}") from None

    def coarse(field: Any) -> Any:
        # Python's datetime has no nanoseconds.
        if pa.types.is_timestamp(field.type) and field.type.unit == "ns":
            return field.with_type(pa.timestamp("us", field.type.tz))
        return field

    def cells() -> Iterator[dict[str, Any]]:
        with explained(), file:
            for batch in file.iter_batches(batch_size=256, use_threads=False):
                yield from batch.cast(schema, safe=False).to_pylist()

    path.stat()
    with explained():
        file = ParquetFile(path, pre_buffer=False, buffer_size=2**20)
        schema = pa.schema(map(coarse, file.schema_arrow))
    return Table(str(path), schema.names, (Row(*row) for row in enumerate(cells(), 1)))
