"""The runs behind each accuracy table."""

from typing import NamedTuple


class Row(NamedTuple):
    train: str  # the arguments of `spacy-absa train`
    test: str | None = None  # if it is not the corpus that was trained on
    trained_as: str | None = None  # the row whose pipeline it scores


class Table(NamedTuple):
    scores: tuple[str, ...]
    rows: dict[str, Row]


TERM = ("term_f", "term_acc", "term_macro_f", "term_e2e_f")
TRIPLES = ("triples_category_f", "triples_f")
POLARITY = ("term_acc", "term_macro_f", "categories_acc", "categories_macro_f")

CHINESE = ("zh-camera", "zh-car", "zh-notebook", "zh-phone")
QUADS = ("asqp-rest15", "asqp-rest16", "acos-restaurant", "acos-laptop")
VLSP = "--training.max_epochs 5 --training.batcher.size 8 --training.eval_frequency 625"
MBERT = "--encoder google-bert/bert-base-multilingual-cased"
SMALL = "--encoder sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
REASONER = "--components.absa_term.model"
CATEGORY_REASONER = "--components.absa_categories.model"
DQN = "--components.absa_triples.model"
TERMS_ONLY = "rest14 --components absa_term"
TRIPLES_ONLY = "rest16 --components absa_triples"
DEPTHS = range(1, 10)


def corpora(names, options="", suffix=""):
    return {name + suffix: Row(f"{name} {options}") for name in names}


GENERAL = "general --training.max_epochs 3"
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
            **corpora(("vlsp-hotel", "vlsp-restaurant"), VLSP),
            **corpora(("vlsp-hotel", "vlsp-restaurant"), f"{VLSP} {MBERT}", "-mbert"),
        },
    ),
    "base": Table(
        (*TERM, "categories_acc", "categories_macro_f"),
        corpora(
            ("rest14", "lap14", "mams", "rest15", "rest16", *CHINESE), "--config gpu"
        ),
    ),
    "paper": Table(POLARITY[:2], corpora(("rest14", "lap14"), "--config paper")),
    "quads": Table(
        ("opinions_p", "opinions_r", "opinions_f"),
        corpora(QUADS) | corpora(QUADS, "--config gpu", "-gpu"),
    ),
    "attention": Table(
        POLARITY[:2],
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
        POLARITY,
        {
            **{
                f"{name}-{n}": Row(
                    f"{name} {SMALL} {REASONER}.skip false {REASONER}.layers {n}"
                )
                for name in CHINESE
                for n in DEPTHS
            },
            **{
                f"rest15-{n}": Row(
                    "rest15 --components absa_categories "
                    f"{CATEGORY_REASONER}.layers {n}"
                )
                for n in DEPTHS
            },
        },
    ),
    "dqn": Table(
        (*TRIPLES, "triples_false_alarms"),
        {
            "policy": Row(TRIPLES_ONLY),
            "threshold": Row(
                f"{TRIPLES_ONLY} --components.absa_triples.decoder threshold"
            ),
            "dense-reward": Row(f"{TRIPLES_ONLY} {DQN}.reward dense"),
            "f1-reward": Row(f"{TRIPLES_ONLY} {DQN}.reward f1"),
            "as-in-the-paper": Row(
                f"{TRIPLES_ONLY} {DQN}.supervised_weight 0 "
                "--components.absa_transformer.model.pooling cls"
            ),
        },
    ),
}
