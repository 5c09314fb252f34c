import json
import sys
from concurrent.futures import ThreadPoolExecutor

import numpy
import pytest
import spacy

from spacy_absa.analysis import batch
from spacy_absa.analysis.batch import Analyzer
from spacy_absa.analysis.errors import PipelineFault
from spacy_absa.limits import MAX_TEXT_LENGTH

NOTHING = {"terms": [], "triples": [], "opinions": [], "error": None}


@pytest.fixture(scope="module")
def analyzer(stub_model):
    return Analyzer(stub_model)


def test_spans_get_their_text(analyzer):
    [result] = analyzer.analyze(["😀 good phở"])
    good, pho = {"start": 2, "end": 6, "text": "good"}, {"start": 7, "end": 10}
    assert result["terms"] == [
        {
            **pho,
            "text": "phở",
            "polarity": "positive",
            "score": 0.75,
            "evidence": [{**good, "weight": 1.0}],
        }
    ]
    assert result["opinions"][0]["opinion"] == good


def test_bad_texts_do_not_stop_the_others(analyzer):
    texts = [
        None,
        "raise",
        float("nan"),
        "a" * (MAX_TEXT_LENGTH + 1),
        ["a"],
        b"bad tea",
    ]
    missing, failed, nan, long, nested, tea = analyzer.analyze(texts)
    assert missing == nan == NOTHING
    assert failed == {"error": "RuntimeError: no good"}
    assert "1,000,001 characters" in long["error"]
    assert nested == {"error": "The text is a list, not a string."}
    assert tea["terms"][0]["text"] == "tea"


def test_100_000_words_are_within_the_limit(analyzer):
    [result] = analyzer.analyze(["pleasant " * 99_998 + "good tea"])
    assert result["terms"][0]["text"] == "tea"


def test_batch_of_columns(analyzer):
    columns = {"id": [1, 2], "body": numpy.array(["good tea", ""])}
    result = analyzer(columns, text_column="body")
    assert result["id"] == [1, 2]
    assert [json.loads(r) for r in result["absa"]] == analyzer.analyze(["good tea", ""])


def test_vocabulary_stops_growing(analyzer, monkeypatch):
    monkeypatch.setattr(batch, "WARM_UP_CHARACTERS", 0)
    size = len(analyzer.nlp.vocab.strings)
    results = analyzer.analyze(f"good dish{n}" for n in range(100))
    assert results[-1]["terms"][0]["text"] == "dish99"
    assert len(analyzer.nlp.vocab.strings) == size


def test_other_pipelines_are_refused():
    with pytest.raises(ValueError, match="no spacy-absa component"):
        Analyzer(spacy.blank("xx"))


def test_a_string_is_one_text(analyzer):
    assert analyzer.analyze("good tea") == analyzer.analyze(["good tea"])


def test_a_cut_off_emoji_is_analysed(analyzer):
    [result] = analyzer.analyze(["\ud83d good tea"])
    assert result["terms"][0]["start"] == 7


def test_a_fault_that_is_not_the_rows_is_raised(stub_model, monkeypatch):
    analyzer = Analyzer(stub_model)
    with pytest.raises(PipelineFault, match="MemoryError"):
        analyzer.analyze(["good tea", "starve"])

    def lost_device(texts):
        raise RuntimeError("device lost")

    monkeypatch.setattr(analyzer.nlp, "pipe", lost_device)
    with pytest.raises(PipelineFault, match="no fault of a row.*device lost"):
        analyzer.analyze(["good tea", "bad tea", "tea"])


def test_threads_may_share_analyzers_and_their_pipeline(trained, monkeypatch):
    monkeypatch.setattr(batch, "WARM_UP_CHARACTERS", 0)
    analyzers = [Analyzer(trained), Analyzer(trained)]
    jobs = [[f"The soup{n}x{m} was cold." for m in range(5)] for n in range(20)]
    expected = [analyzers[0].analyze(texts) for texts in jobs]
    interval = sys.getswitchinterval()
    sys.setswitchinterval(1e-5)
    try:
        with ThreadPoolExecutor(4) as pool:
            found = list(pool.map(Analyzer.analyze, analyzers * 10, jobs))
    finally:
        sys.setswitchinterval(interval)
    assert found == expected
    assert not any(result["error"] for results in found for result in results)
