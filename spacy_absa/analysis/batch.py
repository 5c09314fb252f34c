"""The batch function, which local runs, Ray and your own jobs all share."""

from collections.abc import Iterable, Mapping, Sequence
from contextlib import nullcontext
from itertools import chain, islice
from pathlib import Path
from threading import Lock
from typing import TYPE_CHECKING, Any
from weakref import WeakKeyDictionary

import orjson

from ..loading import ask_about, load
from ..records import FORMAT_VERSION, LABEL_KEYS, Item, Record
from ..topics import Topics
from .errors import OTHER_LANGUAGE, PipelineFault
from .passages import SOURCE_COLUMNS, merge
from .reviews import Review, cell_text

if TYPE_CHECKING:
    from spacy.language import Language

# Memory zones keep the vocabulary from growing, but the tokenizer caches nothing
# inside one. So they begin only after this many characters have filled its cache.
WARM_UP_CHARACTERS = 1_000_000

_SOUND_TEXT = "Good food."
_LOCKS: "WeakKeyDictionary[Language, Lock]" = WeakKeyDictionary()


class Analyzer:
    """Loads a pipeline once, and then analyses batches of texts.

    `model` is what `spacy_absa.load` opens, or a loaded pipeline. A text in a language
    that it was not trained for gets an error, unless `any_language` is set.

    Threads may share an Analyzer, and Analyzers a pipeline: their calls take turns.
    Meanwhile no thread may call that pipeline directly.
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
        with _lock_of(self.nlp):
            if topics is not None:
                ask_about(self.nlp, topics)
            found = get_record(self.nlp(_SOUND_TEXT))
        self._languages = None if any_language else known_languages(self.nlp)
        self._characters = 0
        if not any(key in found for key in LABEL_KEYS):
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

        A missing text counts as empty. One that fails has only `error`. A lone string
        counts as a list of one.
        """
        cells = map(cell_text, [texts] if isinstance(texts, str | bytes) else texts)
        return self._results([Review(None, text, {}, error) for text, error in cells])

    def records(self, reviews: Sequence[Review]) -> list[Record]:
        """As the JSON Lines output has them."""
        records = []
        for review, result in zip(reviews, self._results(reviews)):
            record = {"version": FORMAT_VERSION, "id": review.id, "text": review.text}
            if len(review.passages) > 1:
                record[SOURCE_COLUMNS] = {
                    p.column: {"start": p.start, "end": p.end} for p in review.passages
                }
            error = result.pop("error")
            records.append({**record, **result, "meta": review.meta, "error": error})
        return records

    def _results(self, reviews: Sequence[Review]) -> list[Record]:
        with _lock_of(self.nlp):
            errors = [r.error or self._language_error(r.text) for r in reviews]
            texts = [[] if e else _as_read(r) for r, e in zip(reviews, errors)]
            found = iter(self._isolate(list(chain.from_iterable(texts))))
        results = []
        for review, error, own in zip(reviews, errors, texts):
            parts = list(islice(found, len(own)))
            if error := error or next(
                (p["error"] for p in parts if "error" in p), None
            ):
                results.append({"error": error})
            else:
                whole = merge(review.passages, parts) if review.passages else parts[0]
                results.append(_result(whole, review.text))
        return results

    def _language_error(self, text: str) -> str | None:
        from ..text.language import language_name, other_language

        code = self._languages and other_language(text, self._languages)
        return OTHER_LANGUAGE.format(language_name(code)) if code else None

    def _isolate(self, texts: list[str]) -> list[Record]:
        """Halve a batch that fails, until the texts at fault stand alone."""
        try:
            return self._predict(texts) if texts else []
        except Exception as error:
            if len(texts) == 1:
                cause = f"{type(error).__name__}: {error}"
                if _is_the_machines(error) or not self._still_works():
                    raise PipelineFault(
                        f"The pipeline failed, through no fault of a row. {cause}"
                    ) from error
                return [{"error": cause}]
        half = len(texts) // 2
        return self._isolate(texts[:half]) + self._isolate(texts[half:])

    def _still_works(self) -> bool:
        try:
            self._predict([_SOUND_TEXT])
        except Exception:
            return False
        return True

    def _predict(self, texts: list[str]) -> list[Record]:
        warm = self._characters >= WARM_UP_CHARACTERS
        self._characters += sum(map(len, texts))
        with self.nlp.memory_zone() if warm else nullcontext():
            docs = zip(texts, self.nlp.pipe(texts), strict=True)
            return [doc._.absa or {} for _, doc in docs]


def _lock_of(nlp: "Language") -> Lock:
    """The end of a memory zone frees the words that any other thread has added."""
    return _LOCKS.setdefault(nlp, Lock())


def _is_the_machines(error: Exception) -> bool:
    # torch and CuPy each have an OutOfMemoryError of their own.
    lacks_memory = type(error).__name__ == "OutOfMemoryError"
    return lacks_memory or isinstance(error, MemoryError | OSError | ImportError)


def _as_read(review: Review) -> list[str]:
    return [p.as_read(review.text) for p in review.passages] or [review.text]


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
