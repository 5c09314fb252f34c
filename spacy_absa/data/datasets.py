"""Corpora, labelled files and converted folders as one kind of thing: a Dataset."""

import hashlib
import json
from collections import Counter
from collections.abc import Iterable
from contextlib import ExitStack
from dataclasses import dataclass, fields
from pathlib import Path
from typing import Unpack

from ..files import check_output, is_same_file, replacing_file
from ..heads import HEADS
from ..records import Record
from .corpora import CORPORA, fetch
from .labelled.docbin import read_docbin, write_docbin
from .labelled.formats import read_labelled
from .labelled.labels import Notes, labels_of
from .splits import drop_leaks, split_off_dev
from .tables.reading import TableOptions

SPLITS = ("train", "dev", "test")
UNITS = ("sentence", "text")
INFO_FILE = "dataset.json"
_COMPONENTS = {head.key: name for name, head in HEADS.items()}


@dataclass(frozen=True)
class Dataset:
    """Labelled texts, and what a pipeline trained on them should be.

    `splits` has "train", "dev" and, if there is one, "test". `notes` says what was
    repaired or left out in reading.
    """

    name: str
    lang: str
    unit: str
    components: tuple[str, ...]
    terms_of_use: str
    splits: dict[str, list[Record]]
    notes: tuple[str, ...] = ()


def load_dataset(
    *sources: str | Path,
    dev: Path | None = None,
    lang: str | None = None,
    unit: str | None = None,
    **options: Unpack[TableOptions],
) -> Dataset:
    """Read and pool corpus names, labelled files and folders from `write_dataset`.

    `dev` replaces the sources' dev sets. Without it, a tenth of those that have none
    is split off. `lang` and `unit` override what the sources say, and `options` what is
    guessed of label tables.
    """
    if not sources:
        raise ValueError("Give at least one corpus name or labelled file.")
    if unit not in (None, *UNITS):
        raise ValueError(f"The unit must be sentence or text, not {unit!r}.")
    parts = [_load(source, **options) for source in dict.fromkeys(sources)]
    lang = lang or _agreed("lang", [part.lang for part in parts]) or "en"
    unit = unit or _agreed("unit", [part.unit for part in parts]) or "sentence"
    notes = [note for part in parts for note in part.notes]
    splits = {
        split: [record for part in parts for record in part.splits.get(split, ())]
        for split in SPLITS
    }
    if dev is not None:
        if splits["dev"]:
            notes.append(f"{len(splits['dev']):,} dev texts, replaced by {dev}")
        given = _load(dev, only=("dev", "test"), **options)
        splits["dev"] = next(iter(given.splits.values()))
        notes += given.notes
    elif unsplit := [part for part in parts if "dev" not in part.splits]:
        train, held_out = split_off_dev([r for p in unsplit for r in p.splits["train"]])
        ready = [r for p in parts if "dev" in p.splits for r in p.splits["train"]]
        splits |= {"train": ready + train, "dev": splits["dev"] + held_out}
    if len(parts) > 1:
        notes += _format_notes(drop_leaks(splits), "pooled")
    supported = {name for part in parts for name in part.components}
    if not supported:
        names = ", ".join(map(str, sources))
        raise ValueError(
            f"Nothing to learn from: every list of labels in {names} is empty."
        )
    terms = (line for part in parts for line in part.terms_of_use.splitlines())
    return Dataset(
        name="+".join(part.name for part in parts),
        lang=lang,
        unit=unit,
        components=tuple(name for name in HEADS if name in supported),
        terms_of_use="\n".join(dict.fromkeys(terms)),
        splits={name: _public(records) for name, records in splits.items() if records},
        notes=tuple(notes),
    )


def load_test_records(source: str | Path) -> list[Record]:
    """The test set of a corpus or folder, failing that its dev set, or a whole file."""
    if _is_corpus(source) and "test" not in CORPORA[str(source)].files:
        return load_dataset(source).splits["dev"]
    return _public(next(iter(_load(source, only=("test", "dev")).splits.values())))


def write_dataset(
    dataset: Dataset,
    directory: Path,
    *,
    inputs: Iterable[str | Path | None] = (),
    overwrite: bool = False,
) -> None:
    """Write a `.spacy` file for each split, and the other fields as JSON.

    Unless `overwrite` is set, only files from an earlier call are replaced, and none
    of the `inputs`. Other files in the folder are left alone.
    """
    info_file, earlier = directory / INFO_FILE, _files_written(directory)
    paths = {split: directory / f"{split}.spacy" for split in dataset.splits}
    targets = {info_file, *paths.values()}
    read = [*inputs]
    read += [
        info_file for source in read if source and is_same_file(Path(source), directory)
    ]
    for path in sorted(targets | earlier):
        check_output(
            path, is_ours=earlier.__contains__, inputs=read, overwrite=overwrite
        )
    info = {field.name: getattr(dataset, field.name) for field in fields(dataset)}
    info |= {"splits": list(paths), "sha256": {}}
    with ExitStack() as stack:
        # In first and so out last: a folder that is part old, part new must not load.
        info_draft = stack.enter_context(replacing_file(info_file))
        for split, path in paths.items():
            draft = stack.enter_context(replacing_file(path))
            write_docbin(dataset.splits[split], draft, dataset.lang)
            info["sha256"][split] = _checksum(draft)
        info_draft.write_text(json.dumps(info, indent=2) + "\n", "utf-8")
        for path in {info_file} | (earlier - targets):
            path.unlink(missing_ok=True)


def _files_written(directory: Path) -> set[Path]:
    """Those that `write_dataset` left here, and that nobody has changed since."""
    try:
        info = json.loads((directory / INFO_FILE).read_text("utf-8"))
    except (OSError, ValueError):
        return set()
    if not isinstance(info, dict) or any(f.name not in info for f in fields(Dataset)):
        return set()
    written = {directory / INFO_FILE}
    for split in SPLITS:
        path = directory / f"{split}.spacy"
        # Folders from version 0.1.0 have no checksums.
        recorded = info.get("sha256", {}).get(split)
        is_listed = split in info["splits"] and path.is_file()
        if is_listed and recorded in (None, _checksum(path)):
            written.add(path)
    return written


def _checksum(path: Path) -> str:
    return hashlib.sha256(path.read_bytes()).hexdigest()


def _is_corpus(source: str | Path) -> bool:
    return str(source) in CORPORA and not (isinstance(source, Path) and source.exists())


def _load(
    source: str | Path, only: tuple[str, ...] = (), **options: Unpack[TableOptions]
) -> Dataset:
    """One source as it is: it may lack a dev set, and `lang` and `unit` may be empty.

    With `only`, read just the first of those splits that a corpus or folder has.
    """
    path = Path(source)
    if _is_corpus(source):
        return _load_corpus(str(source), only)
    if path.is_dir():
        return _load_folder(path, only)
    if path.exists():
        return _load_file(path, options)
    raise ValueError(
        f"{source} is neither a file nor a corpus. "
        f"The corpora are {', '.join(CORPORA)}."
    )


def _wanted(splits: list[str], only: tuple[str, ...]) -> list[str]:
    return [split for split in only if split in splits][:1] or splits


def _load_corpus(name: str, only: tuple[str, ...]) -> Dataset:
    corpus = CORPORA[name]
    splits: dict[str, list[Record]] = {}
    notes = []
    for split in _wanted(list(corpus.files), only):
        counts: Notes = Counter()
        for file in corpus.files[split]:
            read = read_labelled(fetch(file))
            records = corpus.adapt(file, read.records) if corpus.adapt else read.records
            splits.setdefault(split, []).extend(records)
            counts += read.notes
            n_left_out = len(read.records) - len(records)
            counts["texts in another benchmark's test set, left out"] += n_left_out
        notes += _format_notes(counts, f"{name} {split}")
    if corpus.pooled and not only:
        notes += _format_notes(drop_leaks(splits), "pooled")
    return Dataset(
        name,
        corpus.lang,
        corpus.unit,
        corpus.components,
        corpus.terms_of_use,
        splits,
        tuple(notes),
    )


def _load_folder(folder: Path, only: tuple[str, ...]) -> Dataset:
    try:
        info = json.loads((folder / INFO_FILE).read_text("utf-8"))
        names = _wanted([split for split in SPLITS if split in info["splits"]], only)
        strings = {k: str(info[k]) for k in ("name", "lang", "unit", "terms_of_use")}
        components, notes = tuple(info["components"]), tuple(info["notes"])
    except (FileNotFoundError, ValueError, KeyError, TypeError):
        raise ValueError(
            f"{folder} has no valid {INFO_FILE}. Name the labelled files in it, "
            "or write the folder again with `spacy-absa convert`."
        ) from None
    splits = {name: read_docbin(folder / f"{name}.spacy").records for name in names}
    return Dataset(**strings, components=components, splits=splits, notes=notes)


def _load_file(path: Path, options: TableOptions) -> Dataset:
    read = read_labelled(path, **options)
    components = {
        _COMPONENTS[key]
        for record in read.records
        for key, item in labels_of(record)
        if (item.get("opinion") if key == "opinions" else item["polarity"])
    }
    return Dataset(
        name=path.stem,
        lang=read.lang or "",
        unit=read.unit or "",
        components=tuple(components),
        terms_of_use="",
        splits={"train": read.records},
        notes=tuple(_format_notes(read.notes, path.name)),
    )


def _format_notes(counts: Notes, source: str) -> list[str]:
    return [f"{source}: {what}: {count:,}" for what, count in counts.items() if count]


def _agreed(option: str, values: list[str]) -> str | None:
    stated = sorted(set(filter(None, values)))
    if len(stated) > 1:
        raise ValueError(
            f"The sources differ in {option}: {' and '.join(stated)}. "
            f"Choose one with --{option}."
        )
    return stated[0] if stated else None


def _public(records: list[Record]) -> list[Record]:
    """Without the review ids, which serve only to split."""
    return [{k: v for k, v in record.items() if k != "review"} for record in records]
