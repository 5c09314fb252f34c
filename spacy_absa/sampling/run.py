"""From a file of reviews to a file of sentences to check."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from pathlib import Path
from typing import Unpack

from spacy.language import Language
from spacy.util import minibatch

from ..analysis.batch import Analyzer
from ..analysis.reviews import Notify, ReadOptions, Review, read_reviews
from ..data.labelled.formats import read_labelled
from ..files import check_output, replacing_file
from ..limits import MAX_SAMPLE
from ..pipeline.base import AbsaPipe
from ..records import Record
from ..text.language import known_languages, other_language
from ..topics import Topics
from . import label_studio, sheet
from .choice import Scheme, Suggestion, choose
from .sentences import draw, sentences

# For each sentence that is wanted, how many are searched for rare topics at most.
SEARCH_FACTOR = 10
MIN_SEARCHED = 2_000

_WRITERS = {
    ".xlsx": sheet.write_xlsx,
    ".csv": sheet.write_csv,
    ".json": label_studio.write_tasks,
}


def sample_file(
    model: str | Path | Language,
    source: Path,
    output: Path,
    *,
    size: int = 200,
    topics: Topics | None = None,
    with_terms: bool = True,
    seed: int = 0,
    exclude: Sequence[Path] = (),
    any_language: bool = False,
    overwrite: bool = False,
    gpu_id: int = -1,
    notify: Notify = lambda note: None,
    progress: Callable[[int], object] = lambda count: None,
    **options: Unpack[ReadOptions],
) -> list[Suggestion]:
    """Write `size` sentences with their predicted labels, and return them.

    The texts of the labelled files in `exclude` are not chosen again. `progress` is
    told how many more sentences have been analysed.
    """
    write = _WRITERS.get(output.suffix.lower())
    if write is None:
        raise ValueError(f"The output must end in one of {', '.join(_WRITERS)}.")
    if not 1 <= size <= MAX_SAMPLE:
        raise ValueError(f"The size must be between 1 and {MAX_SAMPLE:,}.")
    has_interface = write is label_studio.write_tasks
    interface = output.with_name(f"{output.stem}.interface.xml")
    for path in [output, interface] if has_interface else [output]:
        _check_output(path, overwrite)
    labelled = [r["text"] for path in exclude for r in read_labelled(path).records]
    count = max(MIN_SEARCHED, SEARCH_FACTOR * size)
    left_out: Counter[str] = Counter()
    reviews = read_reviews(source, notify=notify, **options)
    texts = draw(_texts(reviews, left_out), count, seed)

    analyzer = Analyzer(model, topics=topics, any_language=True, gpu_id=gpu_id)
    scheme = _scheme(analyzer.nlp, with_terms)
    if scheme.are_topics and size < len(scheme.names):
        raise ValueError(f"To cover every topic, ask for {len(scheme.names)} or more.")
    if has_interface:
        label_studio.check_polarities(scheme.polarities)
    if not any_language and (languages := known_languages(analyzer.nlp)):
        known = [text for text in texts if not other_language(text, languages)]
        left_out["drawn texts in another language"] = len(texts) - len(known)
        texts = known
    drawn = draw(sentences(analyzer.nlp, texts), count, seed, labelled)
    suggestions = choose(_results(analyzer, drawn, left_out, progress), size, scheme)
    for what, number in (+left_out).items():
        notify(f"Left out {what}: {number:,}.")
    if not suggestions:
        raise ValueError(f"{source} has no sentence to choose.")
    if len(suggestions) < size:
        notify(f"Found only {len(suggestions):,} different sentences.")
    if scheme.are_topics:
        notify(_describe_topics(suggestions, scheme.names))
    with replacing_file(output) as draft:
        write(suggestions, scheme, draft)
    if has_interface:
        with replacing_file(interface) as draft:
            label_studio.write_interface(scheme, draft)
        notify(f"Paste {interface} into the project's labeling interface.")
    return suggestions


def _check_output(path: Path, overwrite: bool) -> None:
    # An earlier sample may have been corrected since, so none counts as ours.
    try:
        check_output(path, is_ours=lambda _: False, overwrite=overwrite)
    except ValueError:
        raise ValueError(
            f"{path} exists, and may hold corrections or reviews. Choose another "
            "--output, or add --overwrite to replace it."
        ) from None


def _texts(reviews: Iterable[Review], left_out: Counter[str]) -> Iterator[str]:
    for review in reviews:
        if review.error:
            left_out["rows that could not be read"] += 1
        elif review.passages:
            yield from (passage.as_read(review.text) for passage in review.passages)
        else:
            yield review.text


def _scheme(nlp: Language, with_terms: bool) -> Scheme:
    heads = {pipe.key: pipe for _, pipe in nlp.pipeline if isinstance(pipe, AbsaPipe)}
    topics = list(getattr(heads.get("categories"), "topics", None) or ())
    # Without topics, those of `absa_categories` matter only if it stands alone.
    key = "triples" if "triples" in heads and not topics else "categories"
    names = topics or (heads[key].categories if key in heads else [])
    has_terms = with_terms and "terms" in heads
    if not (names or has_terms):
        raise ValueError("The pipeline gives no topics, categories or terms to check.")
    used = [heads[key]] if names else []
    used += [heads["terms"]] if has_terms else []
    polarities = sorted({polarity for head in used for polarity in head.polarities})
    return Scheme(key, names, polarities, has_terms)


def _results(
    analyzer: Analyzer,
    texts: list[str],
    left_out: Counter[str],
    progress: Callable[[int], object],
) -> Iterator[Record]:
    for batch in minibatch(texts, 64):
        for text, result in zip(batch, analyzer.analyze(batch)):
            if result["error"]:
                left_out["sentences that could not be analysed"] += 1
            else:
                yield {"text": text, **result}
        progress(len(batch))


def _describe_topics(suggestions: list[Suggestion], topics: list[str]) -> str:
    counts = Counter(name for s in suggestions for name in s.mentioned)
    listed = ", ".join(f"{topic} {counts[topic]:,}" for topic in topics)
    return f"Sentences in which the pipeline found each topic: {listed}."
