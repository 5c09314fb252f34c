import copy
import os
import re
import string
from pathlib import Path

import pytest
import spacy
import torch
from thinc.api import fix_random_seed
from transformers import BertConfig, BertModel, BertTokenizer

from spacy_absa.languages import blank
from spacy_absa.records import category_fields, merge_terms
from spacy_absa.training.corpus import make_examples
from spacy_absa.training.optimizer import build_optimizer

ROOT = Path(__file__).parent.parent


@pytest.fixture
def benchmark_data(monkeypatch):
    """The folder of benchmark files, for tests that skip without it."""
    path = Path(os.environ.get("SPACY_ABSA_DATA", ROOT.parent / "shared" / "data"))
    if not path.is_dir():
        pytest.skip("needs the benchmark files; set SPACY_ABSA_DATA")
    monkeypatch.setenv("SPACY_ABSA_DATA", str(path.resolve()))
    return path


def review(text, *links):
    """A record from (term, opinion, category, polarity) links."""

    def span(words):
        return words and {
            "start": text.index(words),
            "end": text.index(words) + len(words),
        }

    opinions = [
        {"term": span(t), "opinion": span(o), **category_fields(c), "polarity": p}
        for t, o, c, p in links
    ]
    return {
        "text": text,
        "terms": merge_terms(
            {**link["term"], "polarity": link["polarity"]}
            for link in opinions
            if link["term"]
        ),
        "triples": [
            {**category_fields(category), "polarity": polarity}
            for category, polarity in dict.fromkeys(link[2:] for link in links)
        ],
        "opinions": opinions,
    }


FOOD, SERVICE = "FOOD#QUALITY", "SERVICE#GENERAL"
RECORDS = [
    review("The pizza was great.", ("pizza", "great", FOOD, "positive")),
    review("The soup was cold.", ("soup", "cold", FOOD, "negative")),
    review("A kind waiter.", ("waiter", "kind", SERVICE, "positive")),
    review(
        "Tasty fish tacos but rude staff.",
        ("fish tacos", "Tasty", FOOD, "positive"),
        ("staff", "rude", SERVICE, "negative"),
    ),
    review(
        "The bread was stale but the cake was superb.",
        ("bread", "stale", FOOD, "negative"),
        ("cake", "superb", FOOD, "positive"),
    ),
    review(
        "The rice was dry and bland.",
        ("rice", "dry", FOOD, "negative"),
        ("rice", "bland", FOOD, "negative"),
    ),
    review("We waited an hour.", (None, None, SERVICE, "negative")),
    review("We came on a Monday."),
]
HEADS = {
    "absa_term": "spacy-absa.Reasoner.v1",
    "absa_triples": "spacy-absa.DQN.v1",
    "absa_categories": "spacy-absa.CategoryReasoner.v1",
    "absa_opinions": "spacy-absa.Linker.v1",
}


@pytest.fixture(scope="session", autouse=True)
def one_thread():
    """The models here are too small to gain from more."""
    torch.set_num_threads(1)


@pytest.fixture
def records():
    return copy.deepcopy(RECORDS)


@pytest.fixture(scope="session")
def tiny_encoder(tmp_path_factory):
    """The folder of a small random BERT, so that no test needs the network."""
    words = {w for r in RECORDS for w in re.findall(r"\w+", r["text"].lower())}
    characters = string.ascii_lowercase + string.digits + string.punctuation
    markers = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]"]
    pieces = [*markers, *sorted({*words, *characters, *("##" + c for c in characters)})]
    path = tmp_path_factory.mktemp("encoder")
    BertTokenizer({piece: i for i, piece in enumerate(pieces)}).save_pretrained(path)
    torch.manual_seed(0)
    config = BertConfig(
        vocab_size=len(pieces),
        hidden_size=64,
        num_hidden_layers=1,
        num_attention_heads=2,
        intermediate_size=64,
    )
    BertModel(config).save_pretrained(path)
    return str(path)


@pytest.fixture(scope="session")
def make_pipeline(tiny_encoder):
    """Builds an untrained pipeline whose heads listen to the tiny encoder."""

    def make(heads=tuple(HEADS), **encoder_settings):
        fix_random_seed(0)
        nlp = blank("en")
        model = {"name": tiny_encoder, **encoder_settings}
        nlp.add_pipe("absa_transformer", config={"model": model})
        for name in heads:
            listener = {"@architectures": "spacy-absa.Listener.v1"}
            model = {"@architectures": HEADS[name], "tok2vec": listener}
            nlp.add_pipe(name, config={"model": model})
        return nlp

    return make


@pytest.fixture(scope="session")
def fit():
    def fit(nlp, records=RECORDS, steps=200):
        examples = make_examples(nlp, records)
        optimizer = build_optimizer(steps, learn_rate=0.005, encoder_learn_rate=0.001)
        nlp.initialize(lambda: examples, sgd=optimizer)
        for _ in range(steps):
            nlp.update(examples)
            optimizer.step_schedules()
        return nlp

    return fit


@pytest.fixture(scope="session")
def trained_path(make_pipeline, fit, tmp_path_factory):
    """A saved pipeline with every head, which knows `records` by heart."""
    path = tmp_path_factory.mktemp("trained")
    fit(make_pipeline()).to_disk(path)
    return path


@pytest.fixture
def trained(trained_path):
    return spacy.load(trained_path)


@pytest.fixture(scope="session")
def labels_of():
    """A Doc's results without their probabilities, as sets of plain values."""

    def labels_of(doc):
        def text(span):
            return span and span.text

        return {
            "terms": {(t.span.text, t.polarity) for t in doc._.absa_terms or ()},
            "triples": {(t.category, t.polarity) for t in doc._.absa_triples or ()},
            "opinions": {
                (text(o.term), text(o.opinion), o.category, o.polarity)
                for o in doc._.absa_opinions or ()
            },
        }

    return labels_of
