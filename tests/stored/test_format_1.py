"""`format-1` holds what commit 2be556f wrote. It must never be written again."""

from pathlib import Path

import pytest
import spacy
import srsly

from spacy_absa.analysis.batch import Analyzer
from spacy_absa.analysis.results import read_results
from spacy_absa.data.datasets import load_dataset
from spacy_absa.records import LABEL_KEYS

STORED = Path(__file__).parent / "format-1"
RESULTS = list(srsly.read_jsonl(STORED / "results.jsonl"))


def rounded(value):
    if isinstance(value, dict):
        return {key: rounded(x) for key, x in value.items()}
    if isinstance(value, list):
        return [rounded(x) for x in value]
    return pytest.approx(value, abs=1e-3) if isinstance(value, float) else value


@pytest.mark.parametrize("saved_again", [False, True])
def test_a_pipeline_gives_what_it_gave(saved_again, tmp_path):
    nlp = spacy.load(STORED / "pipeline")
    if saved_again:
        nlp.to_disk(tmp_path)
        nlp = spacy.load(tmp_path)
    found = Analyzer(nlp).analyze(result["text"] for result in RESULTS)
    assert all(any(result[key] for result in RESULTS) for key in LABEL_KEYS)
    assert found == [
        rounded({key: result[key] for key in (*LABEL_KEYS, "error")})
        for result in RESULTS
    ]


@pytest.mark.parametrize("suffix", ["jsonl", "csv", "parquet"])
def test_results_open(suffix):
    def summary(records):
        return [
            (r["text"], [t["polarity"] for t in r.get("terms", ())]) for r in records
        ]

    assert summary(read_results(STORED / f"results.{suffix}")) == summary(RESULTS)


def test_a_corpus_opens(records):
    splits = load_dataset(STORED / "corpus").splits
    opened = {record["text"]: record for record in splits["train"] + splits["dev"]}
    assert opened == {record["text"]: record for record in records}
