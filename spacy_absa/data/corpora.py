"""The corpora that can be named, and the cache that their files are fetched into."""

import os
from collections.abc import Callable
from dataclasses import dataclass
from importlib.resources import files
from pathlib import Path

import pooch

from ..heads import CATEGORIES, OPINIONS, TERM, TRIPLES
from ..records import Record
from .labelled.spacing import join_punctuation


@dataclass(frozen=True)
class Corpus:
    """`files` gives each split's paths in the cache; `registry.txt` has their URLs.

    `adapt` takes a file's path and records, and returns the records to use. A `pooled`
    corpus has no published splits to keep to, so it trains on no held-out text.
    """

    files: dict[str, list[str]]
    components: tuple[str, ...]
    terms_of_use: str
    lang: str = "en"
    unit: str = "sentence"
    adapt: Callable[[str, list[Record]], list[Record]] | None = None
    pooled: bool = False


def fetch(name: str) -> Path:
    """The path of a corpus file, downloaded unless the cache has an intact copy."""
    if name.startswith(("starter/", "everyday/")):
        return Path(str(files("spacy_absa.assets") / name))
    folder = os.environ.get("SPACY_ABSA_DATA") or pooch.os_cache("spacy-absa")
    path = Path(folder).expanduser() / name
    checksum, url = _registry()[name]
    try:
        # pooch moves a download into place only once its checksum is right.
        return Path(pooch.retrieve(url, checksum, fname=path.name, path=path.parent))
    except (OSError, ValueError) as error:
        state = "is damaged or altered" if path.exists() else "is missing"
        raise OSError(
            f"{name} {state}, and fetching it failed. Download {url} and save it, "
            f"unchanged, as {path}. SPACY_ABSA_DATA moves that folder.\nCause: {error}"
        ) from None


def _registry() -> dict[str, tuple[str, str]]:
    lines = (files(__package__) / "registry.txt").read_text("utf-8").splitlines()
    return {name: (checksum, url) for name, checksum, url in map(str.split, lines)}


def _files(pattern: str, **parts: str) -> dict[str, list[str]]:
    return {split: [pattern.format(part)] for split, part in parts.items()}


def _bundled(folder: str) -> list[str]:
    names = (file.name for file in (files("spacy_absa.assets") / folder).iterdir())
    return sorted(f"{folder}/{name}" for name in names if name.endswith(".jsonl"))


def _semeval_terms(year: int) -> str:
    return (
        f"SemEval-{year}, by Pontiki et al. ({year}). The organisers distribute it "
        "through META-SHARE, reportedly for non-commercial use with no redistribution. "
        "The files come from third-party mirrors. Assume no commercial use."
    )


def _semeval(
    year: int, train: str, test: str, *components: str, lang: str = "en"
) -> Corpus:
    paths = _files(f"semeval{year % 100}/{{}}", train=train, test=test)
    return Corpus(paths, components, _semeval_terms(year), lang)


def _mams(task: str) -> dict[str, list[str]]:
    return _files(f"mams/MAMS-{task}/{{}}.xml", train="train", dev="val", test="test")


def _vlsp(domain: str) -> Corpus:
    paths = {
        split: [f"vlsp2018/{number}-VLSP2018-SA-{domain}-{split}.txt"]
        for number, split in enumerate(("train", "dev", "test"), 1)
    }
    terms = (
        "VLSP 2018, by Nguyen Thi Minh Huyen et al. (2018), who offer it for research. "
        "The files come from a third-party mirror. Assume no commercial use."
    )
    return Corpus(paths, (TRIPLES,), terms, "vi", "text")


def _chinese(domain: str) -> Corpus:
    paths = _files(f"chinese/{domain}.{{}}.txt", train="train", test="test")
    terms = (
        "Chinese reviews by Peng, Ma, Li and Cambria (2018), as converted and split "
        "in yangheng95/ABSADatasets. For research only."
    )
    return Corpus(paths, (TERM,), terms, "zh")


def _quads(pattern: str, credit: str) -> Corpus:
    paths = _files(f"quads/{pattern}", train="train", dev="dev", test="test")
    terms = f"{credit}. No licence is stated. Assume no commercial use."
    return Corpus(paths, (TERM, TRIPLES, OPINIONS), terms)


def _adapt_general(name: str, records: list[Record]) -> list[Record]:
    if name.startswith("dmaste/"):
        return [join_punctuation(record) for record in records]
    unseen = _ALSO_IN_REST14_TEST.get(name, ())
    return [record for index, record in enumerate(records) if index not in unseen]


# Left out of `general`, so that Rest14 can test it. They are given by position, so
# that finding them needs no download under SemEval's terms.
_IN_MAMS_TRAIN = {100, 117, 526, 665, 1893, 2062, 2248, 2828, 3417, 3926}
_ALSO_IN_REST14_TEST = {
    "mams/MAMS-ATSA/train.xml": _IN_MAMS_TRAIN,
    "mams/MAMS-ATSA/val.xml": {488},
}

_DMASTE_TRAINED = ("beauty", "electronics", "fashion", "home")
_DMASTE_ALL = (*_DMASTE_TRAINED, "book", "grocery", "pet", "toy")
_DMASTE = {
    "train": [f"dmaste/{domain}/train.txt" for domain in _DMASTE_TRAINED],
    "dev": [f"dmaste/{domain}/dev.txt" for domain in _DMASTE_ALL],
    "test": [f"dmaste/{domain}/test.txt" for domain in _DMASTE_ALL],
}
_EVERYDAY_TERMS = (
    "The everyday corpus of spacy-absa, model-written and model-labelled. MIT."
)
_MAMS_TERMS = "MAMS, by Jiang, Chen, Xu, Ao and Yang (2019). Apache-2.0."
_DMASTE_TERMS = "DMASTE, by Xu, Yang, Wu, Chen, Zhao and Dai (2023). MIT."
_ASQP = "ASQP, by Zhang, Deng, Li, Yuan, Bing and Lam (2021), built on SemEval"
_ACOS = "ACOS, by Cai, Xia and Yu (2021)"

CORPORA = {
    "starter": Corpus(
        {"train": _bundled("starter")},
        (TERM, TRIPLES, OPINIONS),
        "The starter corpus of spacy-absa, model-written and model-labelled. MIT.",
    ),
    "everyday": Corpus(
        {"train": _bundled("everyday")},
        (TERM, TRIPLES, OPINIONS),
        _EVERYDAY_TERMS,
    ),
    "everyday-xx": Corpus(
        {"train": _bundled("everyday/languages")},
        (TERM, TRIPLES, OPINIONS),
        _EVERYDAY_TERMS,
        lang="xx",
    ),
    "general": Corpus(
        {split: paths + _DMASTE[split] for split, paths in _mams("ATSA").items()},
        (TERM,),
        f"{_MAMS_TERMS}\n{_DMASTE_TERMS}",
        adapt=_adapt_general,
        pooled=True,
    ),
    "rest14": _semeval(
        2014, "Restaurants_Train_v2.xml", "Restaurants_Test_Gold.xml", TERM, TRIPLES
    ),
    "lap14": _semeval(2014, "Laptop_Train_v2.xml", "Laptops_Test_Gold.xml", TERM),
    "rest15": _semeval(
        2015,
        "ABSA-15_Restaurants_Train_Final.xml",
        "ABSA15_Restaurants_Test.xml",
        TERM,
        TRIPLES,
        CATEGORIES,
    ),
    "lap15": _semeval(
        2015, "ABSA-15_Laptops_Train_Data.xml", "ABSA15_Laptops_Test.xml", TRIPLES
    ),
    "rest16": _semeval(
        2016,
        "ABSA16_Restaurants_Train_SB1_v2.xml",
        "EN_REST_SB1_TEST.xml.gold",
        TERM,
        TRIPLES,
    ),
    "lap16": _semeval(
        2016, "ABSA16_Laptops_Train_SB1_v2.xml", "EN_LAPT_SB1_TEST_.xml.gold", TRIPLES
    ),
    "rest16-es": _semeval(
        2016,
        "restaurants_train_spanish.xml",
        "restaurants_test_spanish.xml",
        TERM,
        TRIPLES,
        lang="es",
    ),
    "mams": Corpus(_mams("ATSA"), (TERM,), _MAMS_TERMS),
    "mams-acsa": Corpus(_mams("ACSA"), (TRIPLES, CATEGORIES), _MAMS_TERMS),
    "vlsp-hotel": _vlsp("Hotel"),
    "vlsp-restaurant": _vlsp("Restaurant"),
    "zh-camera": _chinese("camera"),
    "zh-car": _chinese("car"),
    "zh-notebook": _chinese("notebook"),
    "zh-phone": _chinese("phone"),
    "asqp-rest15": _quads("asqp-rest15/{}.txt", _ASQP),
    "asqp-rest16": _quads("asqp-rest16/{}.txt", _ASQP),
    "acos-restaurant": _quads(
        "acos-restaurant/rest16_quad_{}.tsv", f"{_ACOS}, built on SemEval"
    ),
    "acos-laptop": _quads("acos-laptop/laptop_quad_{}.tsv", _ACOS),
    "dmaste": Corpus(_DMASTE, (TERM, OPINIONS), _DMASTE_TERMS, unit="text"),
}
