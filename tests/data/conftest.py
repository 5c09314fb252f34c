from pathlib import Path

import pytest

from spacy_absa.data.labelled.formats import read_labelled
from spacy_absa.records import category_name


@pytest.fixture
def samples():
    """A folder with a small labelled file in each format."""
    return Path(__file__).parent / "samples"


@pytest.fixture
def read_content(tmp_path):
    """Read a labelled file that holds the given text."""

    def read(content, name="labels.txt"):
        (tmp_path / name).write_bytes(content.encode())
        return read_labelled(tmp_path / name)

    return read


@pytest.fixture
def in_words():
    """One of a record's lists as tuples, with words in place of offsets."""

    def spell(record, key):
        def words(span):
            return span and record["text"][span["start"] : span["end"]]

        def describe(item):
            if key == "terms":
                return [words(item)]
            spans = [words(item[name]) for name in ("term", "opinion") if name in item]
            return [*spans, category_name(item)]

        return [(*describe(item), item["polarity"]) for item in record[key]]

    return spell
