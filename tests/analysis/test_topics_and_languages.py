import csv
import json

import pytest
import spacy
from typer.testing import CliRunner

import spacy_absa
from spacy_absa import loading
from spacy_absa.analysis import errors, run
from spacy_absa.analysis.results import read_results
from spacy_absa.analysis.run import analyze_file
from spacy_absa.cli import app

NAMES = ["C#", "#1 fit", "C# and F#", "=price", "007", "a;=b", "Crème", "NA"]
FRENCH = "La soupe était froide et le serveur n'était pas aimable du tout."


@pytest.fixture(scope="module")
def model(make_pipeline, fit, tmp_path_factory):
    """The folder of a topic head, for a given threshold: 0 finds all, and 1 none."""
    nlp = make_pipeline(())
    head = {
        "@architectures": "spacy-absa.TopicReasoner.v1",
        "tok2vec": {"@architectures": "spacy-absa.Listener.v1"},
    }
    nlp.add_pipe("absa_categories", config={"model": head})
    fit(nlp, steps=1)
    folders = {}
    for threshold in (0, 1):
        nlp.get_pipe_config("absa_categories")["threshold"] = float(threshold)
        folders[threshold] = tmp_path_factory.mktemp("topics")
        nlp.to_disk(folders[threshold])
    return folders


@pytest.fixture
def source(tmp_path):
    (tmp_path / "in.txt").write_text("The soup was cold.\n")
    return tmp_path / "in.txt"


def analyze(*args):
    outcome = CliRunner().invoke(
        app, ["analyze", *map(str, args)], catch_exceptions=False
    )
    return outcome.output


@pytest.mark.parametrize("name", ["a.jsonl", "a.csv", "a.xlsx", "a.parquet", "a"])
def test_names_come_back_as_written(model, source, tmp_path, name):
    analyze_file(model[0], source, tmp_path / name, topics=NAMES)
    [record] = read_results(tmp_path / name)
    found = [(item["entity"], item["attribute"]) for item in record["categories"]]
    assert found == [(topic, None) for topic in NAMES]


def test_names_come_back_as_written_in_a_frame(model):
    found = spacy_absa.analyze(["The soup was cold."], model[0], topics=NAMES)
    assert list(found["category"]) == NAMES


def test_unmentioned_topics_have_no_rows_in_a_table(model, source, tmp_path):
    for name in ("a.jsonl", "a.csv"):
        analyze_file(model[1], source, tmp_path / name, topics=NAMES)
    items = json.loads((tmp_path / "a.jsonl").read_bytes())["categories"]
    assert [item["polarity"] for item in items] == [None] * len(NAMES)
    [row] = csv.DictReader((tmp_path / "a.csv").read_text("utf-8-sig").splitlines())
    assert (row["text"], row["kind"]) == ("The soup was cold.", "")


def test_a_ready_made_name_and_a_file_of_topics(model, source, tmp_path, monkeypatch):
    for module in (run, loading):
        monkeypatch.setattr(module, "ready_made_folder", {"en": model[0]}.get)
    monkeypatch.setattr("spacy_absa.ready_made.weights.unpack", spacy.load)
    (tmp_path / "topics.txt").write_text("# Ours\nC#: the language\n\nhot food\n")
    analyze("en", source, "--topics", tmp_path / "topics.txt", "-o", tmp_path / "a.csv")
    [record] = read_results(tmp_path / "a.csv")
    assert [item["entity"] for item in record["categories"]] == ["C#", "hot food"]
    with pytest.raises(ValueError, match="is not a ready-made pipeline"):
        analyze("english", source, "-o", tmp_path / "a.csv")


@pytest.mark.parametrize("has_xx", [False, True])
def test_rows_in_another_language(model, source, tmp_path, monkeypatch, has_xx):
    monkeypatch.setattr(errors, "ready_made_folder", lambda name: has_xx)
    source.write_text(f"The soup was cold.\n{FRENCH}\n", "utf-8")
    arguments = model[0], source, "-o", tmp_path / "a.jsonl"
    told = analyze(*arguments)
    assert "1 of the rows are in another language (French 1)" in told
    assert "--any-language" in told and ("pipeline xx" in told) == has_xx
    english, french = read_results(tmp_path / "a.jsonl")
    assert english["categories"] and "is in French" in french["error"]
    assert "language" not in analyze(*arguments, "--any-language").replace(
        str(tmp_path), ""
    )
    assert all(record["categories"] for record in read_results(tmp_path / "a.jsonl"))
