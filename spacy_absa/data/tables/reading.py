"""Stream the rows of a user's file, whatever its format."""

from collections.abc import Collection, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from itertools import chain, islice, takewhile
from pathlib import Path
from typing import Any, TypedDict, Unpack

from .delimited import delimited_table, sniff
from .json_files import document_rows, is_json_lines, json_rows
from .lines import GZIP, STDIN, TextFile, read_lines, text_rows
from .nested import flatten
from .rows import SAMPLE_ROWS, Row, Table, without_gaps

__all__ = [
    "FORMATS",
    "STDIN",
    "Row",
    "Table",
    "TableOptions",
    "keyed_table",
    "kind_of",
    "read_json_lines",
    "read_table",
]

FORMATS = {
    ".csv": "csv",
    ".tsv": "csv",
    ".xlsx": "excel",
    ".xlsm": "excel",
    ".xls": "xls",
    ".ods": "ods",
    ".parquet": "parquet",
    ".jsonl": "jsonl",
    ".ndjson": "jsonl",
    ".json": "json",
    ".txt": "text",
}
_WORKBOOKS = ("excel", "xls", "ods")


class TableOptions(TypedDict, total=False):
    """What is otherwise guessed. `format` is an extension without its dot.

    `sheet` names a workbook's sheet, or the key of a list in a JSON document.
    """

    format: str | None
    encoding: str | None
    delimiter: str | None
    header: bool | None
    sheet: str | None


def read_json_lines(path: Path) -> Iterator[Row]:
    """One row for each line that is not blank. A bad line gives a row with `error`."""
    return json_rows(read_lines(path))


def read_table(
    path: Path, *, expect: Collection[str] = (), **options: Unpack[TableOptions]
) -> Table:
    """Open a table. Plain text has the one column `text`; `-` is standard input.

    `expect` holds likely column names, which help to find the header below a title
    and the right sheet of a workbook. CSV cells are strings, or None where a row
    ends early. The other formats keep their own types.
    """
    kind, sheet = kind_of(path, options.get("format")), options.get("sheet")
    if kind in (*_WORKBOOKS, "parquet") and (
        path == STDIN or path.suffix.lower() == GZIP
    ):
        raise ValueError(f"{path}: only text formats can be piped in or gzipped.")
    if kind in _WORKBOOKS:
        from .workbooks import workbook_table  # openpyxl is slow to import.

        return workbook_table(path, kind, expect, sheet, options.get("header"))
    if sheet is not None and kind in ("csv", "parquet"):
        raise ValueError(f"{path} is not a workbook, so it has no sheet {sheet!r}.")
    if kind == "parquet":
        return _parquet_table(path)
    file = TextFile(path, options.get("encoding"))
    table = _text_table(file, kind, expect, options, is_piped=path == STDIN)
    return replace(table, encoding=file.encoding)


def kind_of(path: Path, format: str | None = None) -> str:
    """One of the values of `FORMATS`."""
    known = ", ".join(suffix[1:] for suffix in FORMATS)
    if format:
        if kind := FORMATS.get(f".{format.lower().lstrip('.')}"):
            return kind
        raise ValueError(f"The format must be one of {known}, not {format!r}.")
    suffix = Path(path.name.lower().removesuffix(GZIP)).suffix
    if kind := "text" if path == STDIN else FORMATS.get(suffix):
        return kind
    path.stat()
    raise ValueError(
        f"{path} is not in a format that can be read. Save it as one of "
        f"{', '.join(FORMATS)}, or give `analyze` its --format."
    )


def keyed_table(name: str, rows: Iterator[Row], keys: Iterable[str] = ()) -> Table:
    """A table of rows that name their own cells. A nested field is a column too."""
    head = list(islice(rows, SAMPLE_ROWS))
    found = (key for row in head for key in flatten(row.cells)) if head else keys
    return Table(name, list(dict.fromkeys(found)), chain(head, rows))


def _text_table(
    file: TextFile,
    kind: str,
    expect: Collection[str],
    options: TableOptions,
    is_piped: bool,
) -> Table:
    lines = file.lines()
    head = list(islice(lines, SAMPLE_ROWS))
    sample = [line for line in takewhile(bool, head) if line]
    lines = chain(head, lines)
    delimiter, header, sheet = (
        options.get("delimiter"),
        options.get("header"),
        options.get("sheet"),
    )
    if not options.get("format"):
        if kind == "text":
            kind = "csv" if delimiter else _guess(file.name, sample, expect, is_piped)
        if kind in ("json", "jsonl"):
            is_lines = is_json_lines(head, lone_line=kind == "jsonl")
            kind = "jsonl" if is_lines else "json"
    if kind == "json":
        return _json_table(file.name, document_rows(file, expect, sheet))
    if sheet is not None:
        raise ValueError(
            f"{file.name} is not a workbook, so it has no sheet {sheet!r}."
        )
    if kind == "csv":
        return delimited_table(file.name, sample, lines, expect, delimiter, header)
    if kind == "jsonl":
        return _json_table(file.name, json_rows(lines))
    return Table(file.name, ["text"], without_gaps(text_rows(lines), ["text"]))


def _guess(
    name: str, sample: list[str], expect: Collection[str], is_piped: bool
) -> str:
    """A pipe has no extension, and Excel saves tab-separated tables as .txt."""
    opening = "".join("".join(line[:100] for line in sample).split())
    if opening.startswith(('{"', '[{"', '["')):
        return "json"
    header, _ = sniff(name, sample, [*expect, "id"])
    lone_name = is_piped and header.position == 0
    return "csv" if header.hits and (header.width > 1 or lone_name) else "text"


def _json_table(name: str, rows: Iterator[Row]) -> Table:
    head = list(islice(rows, SAMPLE_ROWS))
    if not head:
        raise ValueError(f"{name} is empty.")
    if all(row.error for row in head):
        raise ValueError(f"{name}, record {head[0].number}: {head[0].error}")
    return keyed_table(name, chain(head, rows))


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
    rows = (Row(*row) for row in enumerate(cells(), 1))
    return keyed_table(str(path), rows, schema.names)
