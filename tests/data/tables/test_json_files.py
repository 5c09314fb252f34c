import json
import tracemalloc

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from spacy_absa.data.tables import json_files
from spacy_absa.data.tables.reading import read_table

A, B = '{"text": "a", "tags": [{"n": 1}]}', '{"text": "b"}'


def read(path, content, **options):
    path.write_text(content, "utf-8")
    return list(read_table(path, expect=["text"], **options))


@pytest.mark.parametrize("name", ["a.json", "a.jsonl", "a.txt"])
@pytest.mark.parametrize(
    "content",
    [
        f"{A}\n{B}",
        f"[{A}, {B}]",
        f"[\n{A},\n{B}\n]",
        f"[{A},\n{B}]\n",
        f'{{"reviews": [\n{A},\n{B}\n]}}',
        f'{{"hours": [{{"day": 1}}], "ids": [1],\n"data": {{"all": [{A}, {B}]}}}}',
        "".join(json.dumps(json.loads(record), indent=2) for record in (A, B)),
    ],
)
def test_every_layout_gives_the_same_rows(tmp_path, name, content):
    rows = read(tmp_path / name, content)
    assert [row.cells for row in rows] == [json.loads(A), json.loads(B)]


@pytest.mark.parametrize(
    "content, texts",
    [
        (A, ["a"]),
        ('["a", null]', ["a", None]),
        ('{"text": ["a", "b"]}', ["a", "b"]),
        (r'[{"text": "a\ud83dA"}]', ["a\ufffdA"]),
        ('[{"text": 123456789012345678901234}]', ["123456789012345678901234"]),
    ],
)
def test_small_documents(tmp_path, content, texts):
    assert [row.cells["text"] for row in read(tmp_path / "a.json", content)] == texts


def test_a_broken_first_line_is_one_bad_row(tmp_path):
    broken, sound = read(tmp_path / "a.jsonl", f'{{"text": "cut\n{B}\n')
    assert "not valid JSON" in broken.error and sound.cells == {"text": "b"}


def test_several_lists_are_not_guessed_between(tmp_path):
    content = f'{{"may": [{A}], "june": [{B}]}}'
    with pytest.raises(ValueError, match="Its lists are 'may', 'june'"):
        read(tmp_path / "a.json", content)
    assert read(tmp_path / "a.json", content, sheet="june")[0].cells == {"text": "b"}


@pytest.mark.parametrize(
    "content, message",
    [
        (f"[{A}, {B}", "a.json is not valid JSON"),
        ("[]", "is empty"),
        ("[" * 100_000, "nested deeper"),
        (json.dumps([{"text": "a" * 9000}]), "larger than the limit"),
        (json.dumps([{"text": ["a"] * 9000}]), "larger than the limit"),
    ],
    ids=range(5),
)
def test_bad_documents(tmp_path, content, message, monkeypatch):
    monkeypatch.setattr(json_files, "MAX_RECORD_BYTES", 1000)
    with pytest.raises(ValueError, match=message):
        read(tmp_path / "a.json", content)


def test_a_long_list_streams(tmp_path, monkeypatch):
    monkeypatch.setattr(json_files, "MAX_RECORD_BYTES", 5000)
    path = tmp_path / "a.json"
    path.write_text(json.dumps({"all": [{"text": "a" * 500}] * 4000}, indent=1))
    table = read_table(path, expect=["text"])
    tracemalloc.start()
    try:
        assert sum(1 for _ in table) == 4000
        _, peak = tracemalloc.get_traced_memory()
    finally:
        tracemalloc.stop()
    assert peak < path.stat().st_size / 4


values = st.recursive(
    st.none() | st.text() | st.integers(-(2**63), 2**63) | st.floats(-1e9, 1e9),
    lambda inner: st.lists(inner) | st.dictionaries(st.text(), inner),
    max_leaves=5,
)


@settings(derandomize=True, deadline=None, database=None, max_examples=50)
@given(st.lists(st.tuples(st.text(), values), min_size=1), st.sampled_from([None, 0]))
def test_any_records_survive(tmp_path_factory, pairs, indent):
    records = [{"text": text, "other": other} for text, other in pairs]
    content = json.dumps({"reviews": records}, indent=indent)
    rows = read(tmp_path_factory.getbasetemp() / "any.json", content)
    assert [row.cells for row in rows] == records
