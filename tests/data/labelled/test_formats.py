import gzip
from pathlib import Path

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from spacy_absa.data.labelled.formats import read_labelled
from spacy_absa.data.labelled.schema import read_records

SAMPLES = sorted((Path(__file__).parents[1] / "samples").iterdir())
each_sample = pytest.mark.parametrize("sample", SAMPLES, ids=lambda path: path.name)


def labelled_texts(path):
    records = read_labelled(path).records
    return [{k: v for k, v in record.items() if k != "review"} for record in records]


@each_sample
def test_files_saved_on_windows_read_the_same(sample, tmp_path):
    copy = tmp_path / sample.name.upper()
    copy.write_text(sample.read_text("utf-8"), "utf-8-sig", newline="\r\n")
    assert labelled_texts(copy) == labelled_texts(sample)


@each_sample
@settings(
    derandomize=True,
    deadline=None,
    max_examples=40,
    suppress_health_check=[HealthCheck.function_scoped_fixture],
)
@given(data=st.data())
def test_a_damaged_file_gives_valid_records_or_is_named(sample, tmp_path, data):
    content = sample.read_bytes()
    start = data.draw(st.integers(0, len(content)))
    end = start + data.draw(st.integers(0, 12))
    path = tmp_path / sample.name
    path.write_bytes(content[:start] + data.draw(st.binary(max_size=4)) + content[end:])
    try:
        records = labelled_texts(path)
    except ValueError as error:
        assert str(path) in str(error)
    else:
        assert (
            read_records(path, (("", record) for record in records)).records == records
        )


def test_an_empty_file_is_refused(read_content):
    with pytest.raises(ValueError, match="labels.txt is empty"):
        read_content("\n")


@pytest.mark.parametrize("column", ["polarity", "Polarity", "sentiment", "LABEL"])
def test_json_lines_with_one_label_each_are_a_table(column, tmp_path):
    path = tmp_path / "labels.jsonl"
    path.write_text(f'{{"text": "Hot tea", "term": "tea", "{column}": "pos"}}')
    term = {"start": 4, "end": 7, "polarity": "positive"}
    assert labelled_texts(path) == [{"text": "Hot tea", "terms": [term]}]


@pytest.mark.parametrize("name", ["labels.csv", "asqp.txt", "label-studio.json"])
def test_gzipped_and_utf16_files_read_the_same(samples, name, tmp_path):
    copy = tmp_path / f"{name}.gz"
    copy.write_bytes(
        gzip.compress((samples / name).read_text("utf-8").encode("utf-16"))
    )
    assert labelled_texts(copy) == labelled_texts(samples / name)
