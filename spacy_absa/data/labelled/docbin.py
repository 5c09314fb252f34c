"""Records as `.spacy` files. spaCy is slow to import, so only these functions do."""

import zlib
from collections.abc import Iterable
from pathlib import Path

from ...limits import MAX_INFLATION, MAX_RECORD_BYTES
from ...records import Record
from .labels import LabelledFile
from .schema import read_records


def write_docbin(records: Iterable[Record], path: Path, lang: str) -> None:
    from spacy.tokens import DocBin

    from ... import annotations, languages  # noqa: F401  (registers Doc._.absa)

    tokenizer = languages.blank(lang).tokenizer
    docs = DocBin(attrs=["ORTH"], store_user_data=True)
    for record in records:
        doc = tokenizer(record["text"])
        doc._.absa = {key: value for key, value in record.items() if key != "text"}
        docs.add(doc)
    docs.to_disk(path)


def read_docbin(path: Path) -> LabelledFile:
    from spacy.tokens import DocBin
    from spacy.vocab import Vocab

    from ...annotations import get_record

    data = path.read_bytes()
    limit = max(MAX_RECORD_BYTES, MAX_INFLATION * len(data))
    try:
        if len(zlib.decompressobj().decompress(data, limit + 1)) > limit:
            raise ValueError(f"it unzips to over {MAX_INFLATION} times its size.")
        docs = DocBin().from_bytes(data).get_docs(Vocab())
        records = [{**get_record(doc), "text": doc.text} for doc in docs]
    except Exception as error:  # DocBin checks nothing, so damage can raise anything.
        raise ValueError(f"{path} cannot be read as a .spacy file: {error}") from None
    return read_records(path, ((f"Doc {n}", r) for n, r in enumerate(records, 1)))
