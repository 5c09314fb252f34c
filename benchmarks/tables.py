"""The runs behind each accuracy table."""

from typing import NamedTuple


class Row(NamedTuple):
    train: str  # the arguments of `spacy-absa train`; corpora joined by + are pooled
    test: str | None = None  # if it is not the corpus that was trained on
    trained_as: str | None = None  # rows that name the same run share it
    settings: dict | None = None  # for `spacy.load`
    start: str | None = None  # the row whose pipeline this one goes on from
    unseen: tuple[str, ...] = ()  # corpora whose test texts are kept out of training


class Table(NamedTuple):
    scores: tuple[str, ...]
    rows: dict[str, Row]


TERM = ("term_f", "term_acc", "term_macro_f", "term_e2e_f")
TRIPLES = ("triples_category_f", "triples_f")
POLARITY = ("term_acc", "term_macro_f")
CATEGORIES = ("categories_acc", "categories_macro_f")

SEMEVAL14 = ("rest14", "lap14")
CHINESE = ("zh-camera", "zh-car", "zh-notebook", "zh-phone")
QUADS = ("asqp-rest15", "asqp-rest16", "acos-restaurant", "acos-laptop")
DEPTHS = range(1, 10)

EPOCHS = "--training.max_epochs"
EVERY = "--training.eval_frequency"
RATE = "--training.optimizer.encoder_learn_rate"
REASONER = "--components.absa_term.model"
CATEGORY_REASONER = "--components.absa_categories.model"
DQN = "--components.absa_triples.model"

HOTEL = "vlsp-hotel --training.batcher.size 8"
RESTAURANT = "vlsp-restaurant --training.batcher.size 8"
MBERT = "--encoder google-bert/bert-base-multilingual-cased"
BASE = "--config gpu --components absa_term"
ALL_CHINESE = f"{'+'.join(CHINESE)} {BASE} {EPOCHS} 4 --training.batcher.size 32"
GIVEN_TERMS = f"{BASE} --components.absa_term.candidates_key terms"
LAST_CHECKPOINT = f"{EVERY} 1000000"
ALL_ENGLISH = f"mams+rest14+lap14 {GIVEN_TERMS} --training.max_steps 1800 {EVERY} 450"
BOTH_14 = f"rest14+lap14 {BASE} {EPOCHS} 4"
GENERAL = f"general {EPOCHS} 3"
TERMS_ONLY = f"rest14 --components absa_term {EPOCHS} 5"
TRIPLES_ONLY = f"rest16 --components absa_triples {EPOCHS} 8"
CATEGORIES_ONLY = f"rest15 --components absa_categories {EPOCHS} 6"
# The paper's set-up for Chinese, at a fifth of its width.
NARROW = (
    f"--config paper {REASONER}.width 64 {REASONER}.tok2vec.width 64 "
    f"{EPOCHS} 12 --training.batcher.size 32 --training.optimizer.learn_rate 0.005"
)


def corpora(names, options="", suffix=""):
    return {name + suffix: Row(f"{name} {options}") for name in names}


def both_decoders(name, train):
    settings = {"components.absa_triples.decoder": "threshold"}
    return {name: Row(train), f"{name}-threshold": Row(train, None, name, settings)}


TABLES = {
    "cpu": Table(
        (*TERM, *TRIPLES),
        {
            **corpora(("rest16", "rest14", "lap14", "mams")),
            "starter-on-rest16": Row("starter", "rest16"),
            "general-on-lap14": Row(GENERAL, "lap14", "general"),
            "general-on-rest14": Row(GENERAL, "rest14", "general"),
        },
    ),
    "vlsp": Table(
        TRIPLES,
        {
            **both_decoders("vlsp-hotel", f"{HOTEL} {EPOCHS} 5 {EVERY} 625"),
            **both_decoders(
                "vlsp-restaurant", f"{RESTAURANT} {RATE} 0.00007 {EPOCHS} 5 {EVERY} 618"
            ),
            **both_decoders(
                "vlsp-hotel-mbert",
                f"{HOTEL} {MBERT} {RATE} 0.0001 {EPOCHS} 7 {EVERY} 1312",
            ),
            **both_decoders(
                "vlsp-restaurant-mbert",
                f"{RESTAURANT} {MBERT} {RATE} 0.00007 {EPOCHS} 3 {EVERY} 556",
            ),
            **both_decoders(
                "vlsp-restaurant-mbert-longer",
                f"{RESTAURANT} {MBERT} {RATE} 0.0001 {EPOCHS} 7 {EVERY} 649",
            ),
        },
    ),
    "base": Table(
        (*TERM, *CATEGORIES),
        {
            **corpora(SEMEVAL14, f"{BASE} {EPOCHS} 6"),
            "mams": Row(f"mams {BASE} {EPOCHS} 5 {EVERY} 268", unseen=SEMEVAL14),
            **{
                f"{name}-after-mams": Row(BOTH_14, name, "after-mams", start="mams")
                for name in SEMEVAL14
            },
            **{
                f"{name}-given": Row(ALL_ENGLISH, name, "given")
                for name in (*SEMEVAL14, "mams")
            },
            "rest15": Row(f"rest15 {BASE},absa_categories {EPOCHS} 6"),
            "rest16": Row(f"rest16 {BASE} {EPOCHS} 5"),
            **corpora(CHINESE, f"{BASE} {EPOCHS} 4"),
            **corpora(CHINESE, f"{GIVEN_TERMS} {EPOCHS} 4 {LAST_CHECKPOINT}", "-given"),
            **{f"{name}-pooled": Row(ALL_CHINESE, name, "zh") for name in CHINESE},
        },
    ),
    "paper": Table(POLARITY, corpora(SEMEVAL14, "--config paper")),
    "quads": Table(
        ("opinions_p", "opinions_r", "opinions_f"),
        {
            **corpora(QUADS),
            **corpora(QUADS, "--config gpu", "-gpu"),
            "dmaste": Row(f"dmaste {EPOCHS} 2 {EVERY} 240"),
        },
    ),
    "attention": Table(
        POLARITY,
        {
            **{
                kind: Row(f"{TERMS_ONLY} {REASONER}.attention {kind}")
                for kind in ("intra", "global", "both")
            },
            "no-skip": Row(f"{TERMS_ONLY} {REASONER}.skip false"),
            "span-mean": Row(f"{TERMS_ONLY} {REASONER}.layers 0"),
        },
    ),
    "depth": Table(
        (*POLARITY, *CATEGORIES),
        {
            **{
                f"{name}-{n}": Row(f"{name} {NARROW} {REASONER}.layers {n}")
                for name in CHINESE
                for n in DEPTHS
            },
            **{
                f"rest15-{n}": Row(f"{CATEGORIES_ONLY} {CATEGORY_REASONER}.layers {n}")
                for n in DEPTHS
            },
        },
    ),
    "dqn": Table(
        (*TRIPLES, "triples_false_alarms"),
        {
            **both_decoders("policy", TRIPLES_ONLY),
            **both_decoders("no-blur", f"{TRIPLES_ONLY} {DQN}.blur 0"),
            "dense-reward": Row(f"{TRIPLES_ONLY} {DQN}.reward dense"),
            "f1-reward": Row(f"{TRIPLES_ONLY} {DQN}.reward f1"),
            "as-in-the-paper": Row(
                f"{TRIPLES_ONLY} {DQN}.supervised_weight 0 {DQN}.blur 0 "
                "--components.absa_transformer.model.pooling cls"
            ),
        },
    ),
}
