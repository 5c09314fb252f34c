"""One pass of training data for a ready-made pipeline, mixed from its sources."""

import hashlib
import random
from collections import Counter
from collections.abc import Callable, Iterator
from importlib.resources import files

from ..data.corpora import CORPORA
from ..data.datasets import Dataset
from ..data.labelled.labels import distinct
from ..data.splits import text_key
from ..heads import HEADS
from ..records import CONFLICT, Item, Record, category_name
from . import sources

# Whole trades, so that thresholds are fitted on topics that training never saw.
DEV_TRADES = ("gyms", "car-hire", "cameras", "nl-couriers", "pt-clinics")
EVERYDAY_PASSES = 3
# A multilingual pipeline gets this share of the English, and its other languages more.
ENGLISH_SHARE, OTHER_LANGUAGE_PASSES = 1 / 3, 4
# Sentences to take from each public set, for training and for dev.
PUBLIC: dict[Callable[[str], Iterator[Record]], tuple[int, int]] = {
    sources.mams: (5_500, 250),
    sources.roast: (11_000, 400),
    sources.dmaste: (4_500, 0),
    sources.cebab: (1_200, 0),
    sources.tsa_md: (670, 0),
}
DESCRIBED = 0.12  # the share of topics that come with their description
TERMS_AS_TOPICS = 0.3  # the share of sentences that are also asked about a term
CREDIT = (
    CORPORA["everyday"].terms_of_use,
    CORPORA["mams"].terms_of_use,
    CORPORA["dmaste"].terms_of_use,
    "ROAST, by Chebolu et al. (2024). Apache-2.0.",
    "TSA-MD, by Toledo-Ronen et al. (2022). Apache-2.0.",
    "CEBaB, by Abraham et al. (2022). CC BY 4.0.",
)


def build_mixture(lang: str = "en", seed: int = 0) -> Dataset:
    """`lang` is en or xx."""
    rng = random.Random(seed)
    share = 1 if lang == "en" else ENGLISH_SHARE
    passes = dict.fromkeys(CORPORA["everyday"].files["train"], EVERYDAY_PASSES * share)
    if lang == "xx":
        others = CORPORA["everyday-xx"].files["train"]
        passes |= dict.fromkeys(others, OTHER_LANGUAGE_PASSES)
    train: list[Record] = []
    dev: list[Record] = []
    for path, n_passes in passes.items():
        records = list(sources.everyday(path, lang))
        if records[0]["source"] in DEV_TRADES:
            dev += records
        else:
            train += _take(records, n_passes * len(records), rng)
    for read, (n_train, n_dev) in PUBLIC.items():
        train += _take(list(read("train")), n_train * share, rng)
        dev += _take(list(read("dev")), n_dev, rng) if n_dev else []
    held_out = _held_out() | set(map(fingerprint, dev))
    train = [record for record in train if fingerprint(record) not in held_out]
    counts = Counter(name for record in train for name, _ in _term_topics(record))
    common = [name for name, count in counts.items() if count >= 2 * EVERYDAY_PASSES]
    splits = {
        "train": [_ask_terms(_ask_topics(r, rng), common, rng) for r in train],
        "dev": [_ask_topics(record, None) for record in dev],
    }
    heads = tuple(HEADS)
    return Dataset("everyday", lang, "sentence", heads, "\n".join(CREDIT), splits)


def practice_texts(seed: int = 0) -> list[Record]:
    """What a student is taught on: the same sentences, each once, with no labels.
    Every one is asked about a list of topics, if need be another trade's."""
    rng = random.Random(seed)
    paths = CORPORA["everyday"].files["train"]
    records = [record for path in paths for record in sources.everyday(path)]
    trades = sorted({record["source"] for record in records} - set(DEV_TRADES))
    records += [record for read in PUBLIC for record in read("train")]
    held_out = _held_out()
    practice = []
    for record in records:
        if record.get("source") in DEV_TRADES or fingerprint(record) in held_out:
            continue
        source = record.get("source") or rng.choice(trades)
        asked = _ask_topics({"source": source, "categories": []}, rng)
        names = [item["entity"] for item in asked["categories"]]
        practice.append({"text": record["text"], "queries": {"categories": names}})
    return practice


def fingerprint(record: Record) -> str:
    return hashlib.sha256(text_key(record).encode()).hexdigest()[:12]


def _held_out() -> set[str]:
    """Sentences that the benchmarks have too. As fingerprints, since their terms
    allow neither a copy nor a download for this purpose."""
    path = files("spacy_absa.assets") / "mixture" / "held-out.txt"
    return set(path.read_text().split())


def _take(records: list[Record], size: float, rng: random.Random) -> list[Record]:
    """None is repeated until all have been taken."""
    passes, rest = divmod(round(size), len(records))
    return records * passes + rng.sample(records, rest)


def _ask_topics(record: Record, rng: random.Random | None) -> Record:
    """List each topic of the record's source, under a random one of its wordings."""
    asked = {key: value for key, value in record.items() if key != "source"}
    asked["partial"] = [*record.get("partial", ()), "categories"]
    asked["categories"] = []
    for key, topic in sources.topic_lists().get(record.get("source", ""), {}).items():
        name = rng.choice([key, key, *topic["wordings"]]) if rng else key
        if rng and rng.random() < DESCRIBED:
            name = f"{key}: {topic['description']}"
        own = [x for x in record["categories"] if category_name(x) == key]
        judged = [item for item in own if item["polarity"] != "neutral"] or own
        items = [item | _topic(name, item["polarity"]) for item in judged]
        asked["categories"] += distinct(items) or [_topic(name, None)]
    return asked


def _ask_terms(record: Record, common: list[str], rng: random.Random) -> Record:
    """A term is a topic too. Thousands of them keep names from being memorised."""
    if rng.random() > TERMS_AS_TOPICS:
        return record
    listed = {item["entity"].lower() for item in record["categories"]}
    own = [(n, term) for n, term in _term_topics(record) if n not in listed]
    items = [
        _topic(name, term["polarity"]) | {"start": term["start"], "end": term["end"]}
        for name, term in own[:2]
    ]
    text = record["text"].lower()
    others = [x for x in rng.sample(common, 3) if x not in text and x not in listed]
    items += [_topic(name, None) for name in others]
    return record | {"categories": record["categories"] + items}


def _term_topics(record: Record) -> Iterator[tuple[str, Item]]:
    for term in record.get("terms", ()):
        name = record["text"][term["start"] : term["end"]].lower()
        is_plain = name.replace(" ", "").isalpha() and name.count(" ") < 2
        if is_plain and term["polarity"] not in (CONFLICT, "neutral"):
            yield name, term


def _topic(name: str, polarity: str | None) -> Item:
    return {"entity": name, "attribute": None, "polarity": polarity}
