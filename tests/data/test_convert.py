import io
import shutil
from pathlib import Path

import pytest

from spacy_absa.cli import main
from spacy_absa.data import datasets
from spacy_absa.data.datasets import load_dataset


@pytest.fixture
def convert(monkeypatch):
    """Run the command, and return its exit code or error message."""

    def run(*arguments):
        monkeypatch.setattr("sys.argv", ["spacy-absa", "convert", *map(str, arguments)])
        with pytest.raises(SystemExit) as caught:
            main()
        return caught.value.code

    return run


def test_convert_writes_and_describes(convert, samples, tmp_path, capsys):
    sources = samples / "labels.csv", samples / "acos.tsv"
    assert (
        convert(*sources, "--output", tmp_path, "--lang", "xx", "--unit", "text") == 0
    )
    assert "labels+acos: language xx, unit text" in capsys.readouterr().out
    assert load_dataset(tmp_path) == load_dataset(*sources, lang="xx", unit="text")


def test_the_input_is_never_overwritten(convert, samples, tmp_path):
    convert(samples / "labels.csv", "--output", tmp_path)
    for source in (tmp_path / "train.spacy", tmp_path):
        assert "would overwrite the input" in convert(source, "-o", tmp_path)
    source = shutil.copy(samples / "records.jsonl", tmp_path / "dataset.json")
    assert "would overwrite the input" in convert(source, "-o", tmp_path)
    assert source.read_bytes() == (samples / "records.jsonl").read_bytes()


def test_only_its_own_files_are_replaced(convert, samples, tmp_path):
    arguments = samples / "labels.csv", "-o", tmp_path
    (tmp_path / "test.spacy").write_text("mine")
    assert convert(*arguments) == convert(*arguments) == 0
    (tmp_path / "dev.spacy").write_text("mine")
    assert "dev.spacy exists, and is not an earlier output" in convert(*arguments)
    assert (tmp_path / "dev.spacy").read_text() == "mine"
    assert convert(*arguments, "--overwrite") == 0
    assert load_dataset(tmp_path) == load_dataset(samples / "labels.csv")
    assert (tmp_path / "test.spacy").read_text() == "mine"


def test_a_folder_from_the_first_release_is_its_own(convert, samples, tmp_path):
    stored = Path(__file__).parents[1] / "stored" / "format-1" / "corpus"
    output = shutil.copytree(stored, tmp_path / "out")
    assert convert(samples / "labels.csv", "-o", output) == 0


def test_an_earlier_folder_survives_a_failure(convert, samples, tmp_path, monkeypatch):
    convert(samples / "labels.csv", "-o", tmp_path)
    before = {path: path.read_bytes() for path in tmp_path.iterdir()}
    outcomes = [OSError("disk full"), None]

    def write_docbin(records, path, lang):
        path.write_text("new")
        if error := outcomes.pop():
            raise error

    monkeypatch.setattr(datasets, "write_docbin", write_docbin)
    assert "disk full" in convert(samples / "acos.tsv", "-o", tmp_path)
    assert {path: path.read_bytes() for path in tmp_path.iterdir()} == before


def test_a_console_that_lacks_the_letters(convert, tmp_path, monkeypatch):
    rows = "".join(f"Món {n} ngon,đồ ăn,positive\n" for n in range(12))
    (tmp_path / "a.csv").write_text("text,category,polarity\n" + rows, "utf-8")
    console = io.TextIOWrapper(io.BytesIO(), "cp1252", write_through=True)
    monkeypatch.setattr("sys.stdout", console)
    assert convert(tmp_path / "a.csv", "-o", tmp_path / "out") == 0
    assert rb"\u0111\u1ed3" in console.buffer.getvalue()


def test_nothing_is_written_for_an_unknown_language(convert, samples, tmp_path):
    output = tmp_path / "out"
    assert "no language" in convert(
        samples / "labels.csv", "-o", output, "--lang", "qq"
    )
    assert not output.exists()


def test_guesses_about_a_table_can_be_overruled(convert, tmp_path):
    table = tmp_path / "labels.dat"
    rows = "text~term~polarity\nGood café~café~positive\nCold crêpe~crêpe~negative\n"
    table.write_bytes(rows.encode("mac_roman"))
    options = "--format", "csv", "--encoding", "mac_roman", "--delimiter", "~"
    assert convert(table, "--output", tmp_path / "out", *options) == 0
    splits = load_dataset(tmp_path / "out").splits
    texts = {record["text"] for records in splits.values() for record in records}
    assert texts == {"Good café", "Cold crêpe"}
