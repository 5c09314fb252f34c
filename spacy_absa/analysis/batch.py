"""The batch function, which local runs, Ray and your own jobs all share."""

from collections.abc import Iterable, Mapping
from contextlib import nullcontext
from pathlib import Path
from typing import TYPE_CHECKING, Any

import orjson

from ..limits import MAX_TEXT_LENGTH
from ..loading import ask_about, load
from ..records import LABEL_KEYS, Item, Record
from ..topics import Topics
from .errors import OTHER_LANGUAGE

if TYPE_CHECKING:
    from spacy.language import Language

# Memory zones keep the vocabulary from growing, but the tokenizer caches nothing
# inside one. So they begin only after this many characters have filled its cache.
WARM_UP_CHARACTERS = 1_000_000


class Analyzer:
    """Loads a pipeline once, and then analyses batches of texts.

    `model` is what `spacy_absa.load` opens, or a loaded pipeline. A text in a language
    that it was not trained for gets an error, unless `any_language` is set.
    """

    def __init__(
        self,
        model: "str | Path | Language",
        *,
        topics: Topics | None = None,
        any_language: bool = False,
        gpu_id: int = -1,
    ) -> None:
        # Imported here, so that a process that only hands out work starts at once.
        import spacy

        from ..annotations import get_record
        from ..text.language import known_languages

        if gpu_id >= 0:
            spacy.require_gpu(gpu_id)
        self.nlp = load(model) if isinstance(model, (str, Path)) else model
        if topics is not None:
            ask_about(self.nlp, topics)
        self._languages = None if any_language else known_languages(self.nlp)
        self._characters = 0
        if not any(key in get_record(self.nlp("Good food.")) for key in LABEL_KEYS):
            raise ValueError(
                "The pipeline has no spacy-absa component. Its components are: "
                f"{', '.join(self.nlp.pipe_names) or 'none'}."
            )

    def __call__(
        self, batch: Mapping[str, Any], text_column: str = "text"
    ) -> dict[str, Any]:
        """Add the column `absa`, each row's result as JSON, to a batch of columns."""
        results = self.analyze(batch[text_column])
        return {**batch, "absa": [to_json(result).decode() for result in results]}

    def analyze(self, texts: Iterable[Any]) -> list[Record]:
        """For each text, its lists of findings and `error`, which is usually None.

        A missing text counts as empty. One that fails has only `error`.
        """
        checked = [
            (text, error or self._language_error(text))
            for text, error in map(cell_text, texts)
        ]
        found = iter(self._isolate([text for text, error in checked if not error]))
        return [{"error": error} if error else next(found) for _, error in checked]

    def _language_error(self, text: str) -> str | None:
        from ..text.language import language_name, other_language

        code = self._languages and other_language(text, self._languages)
        return OTHER_LANGUAGE.format(language_name(code)) if code else None

    def _isolate(self, texts: list[str]) -> list[Record]:
        """Halve a batch that fails, until the texts at fault stand alone."""
        try:
            return self._predict(texts)
        except Exception as error:
            if len(texts) <= 1:
                return [{"error": f"{type(error).__name__}: {error}"} for _ in texts]
        half = len(texts) // 2
        return self._isolate(texts[:half]) + self._isolate(texts[half:])

    def _predict(self, texts: list[str]) -> list[Record]:
        warm = self._characters >= WARM_UP_CHARACTERS
        self._characters += sum(map(len, texts))
        with self.nlp.memory_zone() if warm else nullcontext():
            docs = self.nlp.pipe(texts)
            return [
                _result(doc._.absa or {}, text)
                for text, doc in zip(texts, docs, strict=True)
            ]


def cell_text(value: Any) -> tuple[str, str | None]:
    """The text in a cell, or an empty one and the reason why there is none."""
    # NaN and pandas' NA, told by name so as not to import pandas, are missing texts.
    if value is None or (not isinstance(value, str) and str(value) in ("nan", "<NA>")):
        return "", None
    if isinstance(value, (list, dict)):
        return "", f"The text is a {type(value).__name__}, not a string."
    try:
        text = value.decode() if isinstance(value, bytes) else str(value)
    except UnicodeDecodeError:
        return "", "The text is not UTF-8."
    if len(text) > MAX_TEXT_LENGTH:
        return "", (
            f"The text has {len(text):,} characters, and the limit is "
            f"{MAX_TEXT_LENGTH:,}. Split it into several rows."
        )
    return text, None


def to_json(value: Any) -> bytes:
    """Dates become ISO strings, NaN null, and what JSON lacks its `str`."""
    return orjson.dumps(value, default=str, option=orjson.OPT_SERIALIZE_NUMPY)


def _result(annotations: Record, text: str) -> Record:
    def quoted(span: Item) -> Item:
        return {**span, "text": text[span["start"] : span["end"]]}

    def spelled_out(item: Item, key: str) -> Item:
        # An opinion's own offsets are its sentence's, which can hold very many.
        item = quoted(item) if "start" in item and key != "opinions" else dict(item)
        if "evidence" in item:
            item["evidence"] = [quoted(span) for span in item["evidence"]]
        for name in ("term", "opinion"):
            if item.get(name):
                item[name] = quoted(item[name])
        return item

    result: Record = {
        key: [spelled_out(item, key) for item in annotations[key]]
        for key in LABEL_KEYS
        if key in annotations
    }
    result["error"] = None
    return result
