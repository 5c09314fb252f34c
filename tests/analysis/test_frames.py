import datetime
import subprocess
import sys

import pandas as pd
import polars as pl
import pytest

import spacy_absa
from spacy_absa.analysis import frames
from spacy_absa.analysis.flat import COLUMNS
from spacy_absa.analysis.run import analyze_file

DAY = datetime.datetime(2025, 1, 2)
DATA = {"review": ["good tea", None, "raise"], "score": [5, 4, 3], "day": [DAY] * 3}


@pytest.mark.parametrize("library", [pd, pl])
def test_a_frame_gives_a_frame_of_its_kind(stub_model, library, capsys):
    data = library.DataFrame(DATA)
    found = spacy_absa.analyze(data, stub_model)
    assert type(found) is type(data)
    assert list(found.columns) == [*COLUMNS, "meta.score", "day"]
    assert list(found["id"]) == [0, 0, 0, 1, 2]
    assert (found["term"][0], found["start"][0]) == ("tea", 5)
    assert list(found["meta.score"]) == [5, 5, 5, 4, 3]
    assert found["day"].dtype == data["day"].dtype
    assert "from 'review'.\n1 could not be analysed" in capsys.readouterr().err
    found = spacy_absa.analyze(data, stub_model, id_column="score", quiet=True)
    assert list(found["id"]) == [5, 5, 5, 4, 3]
    assert capsys.readouterr().err == ""
    assert list(spacy_absa.analyze(data["review"], stub_model)["id"]) == [0, 0, 0, 1, 2]
    assert len(spacy_absa.analyze(data.head(0), stub_model)) == 0


def test_the_result_joins_to_a_pandas_index(stub_model):
    data = pd.DataFrame({0: ["bad tea", "fine"], 1: ["x", "y"]}, index=["q", "p"])
    found = spacy_absa.analyze(data, stub_model, text_column=0)
    joined = found.join(data, on="id")
    assert list(joined[0]) == list(joined["text"]) == ["bad tea"] * 3 + ["fine"]


def test_the_table_is_that_of_the_csv_output(stub_model, tmp_path):
    data = pd.DataFrame(
        {"id": [7, 8], "pros": ["good tea", None], "cons": ["bad jam", "None"], "n": 1}
    )
    data.to_csv(tmp_path / "in.csv", index=False)
    analyze_file(stub_model, tmp_path / "in.csv", tmp_path / "out.csv")
    found = spacy_absa.analyze(data, stub_model)
    written = (tmp_path / "out.csv").read_text("utf-8-sig")
    assert found.to_csv(index=False, lineterminator="\n") == written


def test_lists_and_strings(stub_model, monkeypatch):
    monkeypatch.setattr(frames, "_STEP_ROWS", 2)
    found = spacy_absa.analyze(iter(["5", None, "bad tea"]), stub_model)
    assert list(found["id"]) == [0, 1, 2, 2, 2]
    assert list(spacy_absa.analyze("bad tea", stub_model)["row"]) == [1, 1, 1]
    assert list(spacy_absa.analyze([], stub_model).columns) == list(COLUMNS)
    monkeypatch.setattr(frames, "find_spec", lambda name: None)
    assert spacy_absa.analyze(["bad tea"], stub_model)["term"][0].as_py() == "tea"


@pytest.mark.parametrize("data", [DATA, 5, pl.LazyFrame(DATA)])
def test_other_things_are_refused(data):
    with pytest.raises(ValueError, match="Give a pandas or Polars DataFrame"):
        spacy_absa.analyze(data)


def test_importing_the_package_loads_nothing_heavy():
    heavy = {"pandas", "polars", "pyarrow", "spacy", "torch"}
    script = f"import sys, spacy_absa.cli; print({heavy} & sys.modules.keys())"
    assert subprocess.check_output([sys.executable, "-c", script]).strip() == b"set()"
