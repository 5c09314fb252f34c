"""Analyse a DataFrame or a list of texts. pandas and Polars are both optional."""

import sys
from collections.abc import Iterable, Iterator, Mapping
from importlib.util import find_spec
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING, Any

from ..data.tables.reading import keyed_table
from ..data.tables.rows import Row, Table
from ..records import Record
from ..topics import Topics
from .batch import Analyzer
from .errors import count_languages, language_advice
from .flat import meta_column
from .reviews import Names, ReadOptions, Review, find_layout, table_reviews
from .writers import arrow_batches

if TYPE_CHECKING:
    from spacy.language import Language

_STEP_ROWS = 200


def analyze(
    data: Any,
    model: "str | Path | Language" = "en",
    *,
    topics: Topics | None = None,
    text_column: Names = None,
    pros_column: Names = None,
    cons_column: Names = None,
    id_column: str | None = None,
    any_language: bool = False,
    gpu_id: int = -1,
    quiet: bool = False,
) -> Any:
    """One row for each finding in a pandas or Polars frame, or in a list of texts.

    The result has the columns of the CSV output, in the same kind of frame. For a list
    it is a pandas frame or, without pandas, an Arrow table. Its `id` is the input's
    id column, or else the pandas index, or else the position from 0.
    `quiet` hides the progress bar and the notes.
    """
    from tqdm import tqdm

    def notify(note: str) -> None:
        if not quiet:
            print(note, file=sys.stderr)

    frame = _as_frame(data)
    options = ReadOptions(
        text_column=text_column, pros_column=pros_column, cons_column=cons_column
    )
    if frame is None:
        texts = [data] if isinstance(data, str) else list(data)
        rows = (Row(number, {"text": text}) for number, text in enumerate(texts))
        table, total = Table("The list", ["text"], rows), len(texts)
    else:
        table, total = _table(frame), len(frame)
    is_named = any(names is not None for names in options.values())
    if not is_named and len(table.columns) == 1:
        options["text_column"], is_named = table.columns[0], True
    layout = find_layout(table, options | ReadOptions(id_column=id_column))
    if not is_named:
        notify(f"{table.name}: {layout.note}")

    analyzer = Analyzer(model, topics=topics, any_language=any_language, gpu_id=gpu_id)
    reviews = table_reviews(table, layout)
    records: list[Record] = []
    with tqdm(total=total, unit=" rows", delay=2, leave=False, disable=quiet) as bar:
        for step in _steps(reviews):
            records += analyzer.records(step)
            bar.update(len(step))
    errors = [record["error"] for record in records if record["error"]]
    if errors:
        notify(f"{len(errors):,} could not be analysed: see their `error`.")
    if languages := count_languages(errors):
        notify(language_advice(languages, "any_language=True"))
    return _result(records, frame, layout.id, layout.used)


def _steps(reviews: Iterator[Review]) -> Iterable[list[Review]]:
    """The other columns are taken from the frame later, with their own types."""
    bare = (review._replace(meta={}) for review in reviews)
    return iter(lambda: list(islice(bare, _STEP_ROWS)), [])


def _is_from(library: str, kind: str, data: Any) -> bool:
    return isinstance(data, getattr(sys.modules.get(library), kind, ()))


def _as_frame(data: Any) -> Any:
    """None for a plain sequence of texts."""
    for library in ("pandas", "polars"):
        if _is_from(library, "Series", data):
            return data.to_frame("text" if data.name in (None, "") else data.name)
        if _is_from(library, "DataFrame", data):
            return data
    is_other_table = isinstance(data, Mapping) or hasattr(data, "schema")
    if is_other_table or not isinstance(data, Iterable):
        raise ValueError(
            "Give a pandas or Polars DataFrame, or a list of texts, not a "
            f"{type(data).__name__}. For a file, use `analyze_file`."
        )
    return None


def _table(frame: Any) -> Table:
    names = [str(name) for name in frame.columns]
    if len(set(names)) < len(names):
        raise ValueError("Some columns of the DataFrame have the same name.")
    if _is_from("polars", "DataFrame", frame):
        values = frame.iter_rows()
    else:
        plain = frame.astype(object).where(frame.notna(), None)
        values = plain.itertuples(index=False, name=None)
    rows = (Row(number, dict(zip(names, row))) for number, row in enumerate(values))
    return keyed_table("The DataFrame", rows, names)


def _result(
    records: list[Record], frame: Any, id_: str | None, used: set[str | None]
) -> Any:
    import pyarrow as pa

    schema, batches = arrow_batches(lambda: records)
    found = pa.Table.from_batches(batches, schema)
    if frame is None:
        return _to_pandas(found) if find_spec("pandas") else found
    positions = found["row"].to_numpy() - 1
    names = {c: meta_column(str(c)) for c in frame.columns if str(c) not in used}
    names |= {c: "id" for c in frame.columns if str(c) == id_}
    if _is_from("polars", "DataFrame", frame):
        own = (frame[c].gather(positions).alias(name) for c, name in names.items())
        return sys.modules["polars"].from_arrow(found).with_columns(own)
    taken = frame.take(positions)
    own_ids = {} if id_ else {"id": taken.index.to_flat_index()}
    columns = {name: taken[column].array for column, name in names.items()}
    return _to_pandas(found).assign(**own_ids, **columns)


def _to_pandas(table: Any) -> Any:
    import pandas as pd
    import pyarrow as pa

    # Offsets are missing in some rows, which would make floats of them.
    return table.to_pandas(types_mapper={pa.int64(): pd.Int64Dtype()}.get)
