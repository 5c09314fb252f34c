import csv
import json

import openpyxl
import pyarrow.parquet as pq
import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from spacy_absa.analysis.flat import MAX_REPEATED
from spacy_absa.analysis.results import read_results
from spacy_absa.analysis.writers import write_csv, write_parquet, write_xlsx
from spacy_absa.data.tables.formulas import escape, unescape

FOOD = {"entity": "FOOD", "attribute": "QUALITY"}
VERDICT = {"polarity": "negative", "score": 0.5}


def result(text, id="007", **meta):
    record = {"version": 1, "id": id, "text": text, "meta": meta, "error": None}
    if not text:
        return record
    span = {"start": 0, "end": 1, "text": text[0]}
    return {
        **record,
        "terms": [{**span, **VERDICT}],
        "triples": [{**FOOD, **VERDICT, "start": 0, "end": len(text)}],
        "categories": [{"entity": "price", "attribute": None, **VERDICT}],
        "opinions": [{**FOOD, **VERDICT, "term": None, "opinion": span}],
    }


def csv_rows(path):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.reader(file))


texts = st.text() | st.text("'=+-@ \t\r\n\"1,;")


@settings(derandomize=True, deadline=None, database=None, max_examples=60)
@given(st.lists(st.tuples(texts, texts, texts), max_size=4))
def test_reading_what_we_wrote_gives_it_back(tmp_path_factory, rows):
    records = [result(text, id, score=other, **{"=a": "b"}) for text, id, other in rows]
    for name, write in (("back.csv", write_csv), ("back.parquet", write_parquet)):
        path = tmp_path_factory.getbasetemp() / name
        write(lambda: records, path)
        assert list(read_results(path)) == records


def test_formulas_are_written_as_text(tmp_path):
    meta = {"@a": "+x", "b": " =1", "c": "-1.5", "d": "-1+2", "category": "pub"}
    write_csv(lambda: [result("=1+1", "\tx", **meta)], tmp_path / "a.csv")
    header, row, *_ = csv_rows(tmp_path / "a.csv")
    assert header[-5:] == ["'@a", "b", "c", "d", "meta.category"]
    assert row[:5] == ["1", "'\tx", "'=1+1", "term", "'="]
    assert row[-5:] == ["'+x", "' =1", "-1.5", "'-1+2", "pub"]


def test_sorted_rows_and_long_texts_are_read_back(tmp_path):
    records = [result("a" * (MAX_REPEATED + 1)), result("b")]
    path = tmp_path / "a.csv"
    write_csv(lambda: records, path)
    assert path.stat().st_size < 2 * MAX_REPEATED
    header, *rows = csv_rows(path)
    with path.open("w", newline="") as file:
        rows.sort(key=lambda row: row[header.index("kind")])
        csv.writer(file, delimiter=";").writerows([header, *rows])
    assert list(read_results(path)) == records


def test_numbers_as_other_programs_save_them(tmp_path):
    path = tmp_path / "a.csv"
    write_csv(lambda: [result("a")], path)
    saved = path.read_bytes().replace(b",0,1,", b",0.0,1.0,").replace(b"0.5", b'"0,5"')
    path.write_bytes(saved)
    assert list(read_results(path)) == [result("a")]


def test_parquet_types_hold_every_value(tmp_path):
    records = [result("", 1, a=1, b=1, c=2**60), result("", 2, a=0.5, b=[1], d=True)]
    write_parquet(lambda: records, tmp_path / "a.parquet")
    assert pq.read_table(
        tmp_path / "a.parquet", columns=["id", *"abcd"]
    ).to_pydict() == {
        "id": [1, 2],
        "a": [1.0, 0.5],
        "b": ["1", "[1]"],
        "c": [2**60, None],
        "d": [None, True],
    }


@pytest.mark.parametrize(
    "record, message",
    [
        ({**result("a"), "version": 2}, "format version 2"),
        ({"text": "a"}, "Run `spacy-absa analyze`"),
        ({**result("a"), "text": ""}, "offsets that lie inside"),
        ({**result("a"), "triples": ["FOOD"]}, "`triples` must list"),
    ],
)
def test_other_records_are_refused(tmp_path, record, message):
    (tmp_path / "a.jsonl").write_text(json.dumps(record))
    with pytest.raises(ValueError, match=f"line 1: .*{message}"):
        list(read_results(tmp_path / "a.jsonl"))


def test_other_tables_are_refused(tmp_path):
    (tmp_path / "a.csv").write_text("id,text\n1,a\n")
    with pytest.raises(ValueError, match="not a result of"):
        list(read_results(tmp_path / "a.csv"))


@pytest.mark.parametrize("cell", ["ok;=1+1;x", "a\t@b", "a\n+1", 'a;"=1', "a; -2+3"])
@pytest.mark.parametrize("delimiter", ",;\t")
def test_no_separator_starts_a_formula(tmp_path, cell, delimiter):
    write_csv(lambda: [result(cell)], tmp_path / "a.csv")
    with (tmp_path / "a.csv").open(newline="", encoding="utf-8-sig") as file:
        cells = [c for row in csv.reader(file, delimiter=delimiter) for c in row]
    assert not any(c.strip().startswith(tuple("=+-@")) for c in cells)


def test_lists_and_smileys_are_left_as_they_are():
    text = "Fine ;-)\n- good tea\n- 5 cakes"
    assert escape(text) == text


@settings(derandomize=True, database=None, max_examples=500)
@given(st.text("'=+-;( \t\r\n\"1a"))
def test_escaping_can_be_undone(text):
    assert unescape(escape(text)) == text


@settings(derandomize=True, deadline=None, database=None, max_examples=25)
@given(texts.filter(bool))
@example("=1+1")
@example("'=1")
@example("#N/A")
@example(" a\r\n\x00_x000D_ _x005F_x000D\x01\uffff")
def test_a_workbook_holds_any_text_as_text(tmp_path_factory, text):
    path = tmp_path_factory.getbasetemp() / "back.xlsx"
    records = [result(text, note=text, stars=4)]
    write_xlsx(lambda: records, path)
    assert list(read_results(str(path))) == records
    assert openpyxl.load_workbook(path).active["C2"].data_type == "s"


def test_a_workbook_keeps_every_digit_of_an_id(tmp_path):
    write_xlsx(lambda: [result("a", 10**15 + 1)], tmp_path / "a.xlsx")
    assert next(read_results(tmp_path / "a.xlsx"))["id"] == "1000000000000001"


def test_nested_fields_become_columns(tmp_path):
    write_csv(lambda: [result("a", user={"home": {"town": "Hue"}})], tmp_path / "a.csv")
    assert next(read_results(tmp_path / "a.csv"))["meta"] == {"user.home.town": "Hue"}
