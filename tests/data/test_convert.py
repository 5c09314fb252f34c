import pytest

from spacy_absa.cli import main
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
    assert "would be overwritten" in convert(tmp_path / "train.spacy", "-o", tmp_path)


def test_nothing_is_written_for_an_unknown_language(convert, samples, tmp_path):
    output = tmp_path / "out"
    assert "no language" in convert(
        samples / "labels.csv", "-o", output, "--lang", "qq"
    )
    assert not output.exists()
