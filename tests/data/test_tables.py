import csv
import datetime
import json
import zipfile

import openpyxl
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from spacy_absa.data import delimited, lines
from spacy_absa.data.tables import Row, read_json_lines, read_table
from spacy_absa.limits import MAX_COLUMNS, MAX_NESTING, MAX_RECORD_BYTES

SEEDED = settings(derandomize=True, deadline=None, database=None)
CLEAN = [{"id": "007", "text": "Good, but slow; café."}, {"id": "8", "text": "NA"}]
SHEET = "xl/worksheets/sheet1.xml"


def save(path, content):
    path.write_bytes(content.encode() if isinstance(content, str) else content)
    return path


def read(path, **options):
    return list(read_table(path, expect=["text", "reviews"], **options))


def cells(path, **options):
    rows = read(path, **options)
    assert not any(row.error for row in rows)
    return [row.cells for row in rows]


def workbook(path, **sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        for row in rows:
            sheet.append(row)
    book.save(path)
    return path


def edited_workbook(path, edit):
    workbook(path, data=[["id", "text"], [1, "good"], [2, "bad"]])
    with zipfile.ZipFile(path) as archive:
        members = {name: archive.read(name) for name in archive.namelist()}
    edited = edit(members[SHEET])
    assert edited != members[SHEET]
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, data in {**members, SHEET: edited}.items():
            archive.writestr(name, data)
    return path


@pytest.mark.parametrize(
    "content",
    [
        'id,text\n007,"Good, but slow; café."\n8,NA',
        '\ufeffid;text\r\n007;"Good, but slow; café."\r\n8;NA\r\n;\r\n',
        "id\ttext\r007\tGood, but slow; café.\r\r8\tNA\r",
        'id, text\n007, "Good, but slow; café."\n8, NA\n',
        'sep=,\nid,text ,\n007,"Good, but slow; café.",\n  \n8,NA,\n',
        'Reviews\nid,text\n007,"Good, but slow; café."\n8,NA\n',
        'Exported,today\nBy,us\n\nid,text\n007,"Good, but slow; café."\n8,NA\n',
    ],
)
def test_csv_as_people_save_it(tmp_path, content):
    assert cells(save(tmp_path / "a.CSV", content)) == CLEAN


def test_title_is_not_taken_for_a_column(tmp_path):
    path = save(tmp_path / "a.csv", "Reviews\nnr;Bewertung\n1;gut\n2;text\n")
    table = read_table(path, expect=["text", "reviews"])
    assert table.columns == ["nr", "Bewertung"]
    assert [row.number for row in table] == [3, 4]


@pytest.mark.parametrize("name, header", [("a.csv", "text\n"), ("a.txt", "")])
def test_lone_column_keeps_commas_and_empty_texts(tmp_path, name, header):
    path = save(tmp_path / name, header + "Good, cheap\n\nSlow, cold\nBad, dear\n\n")
    texts = [row["text"] for row in cells(path)]
    assert texts == ["Good, cheap", "", "Slow, cold", "Bad, dear"]


def test_txt_may_hold_a_table(tmp_path):
    path = save(tmp_path / "a.txt", "id\ttext\n1\tgood\n")
    assert cells(path) == [{"id": "1", "text": "good"}]


def test_stray_quotes_swallow_no_rows(tmp_path):
    content = 'id,text\n1,"open\n2,b\n3,"x\ny"\n4,"Best" ever\n5,"open\n6,c\n'
    texts = [row["text"] for row in cells(save(tmp_path / "a.csv", content))]
    assert texts == ['"open', "b", "x\ny", '"Best" ever', '"open', "c"]


def test_shifted_row_is_an_error_of_its_own(tmp_path):
    shifted, short = read(save(tmp_path / "a.csv", "id,text\n1,good, cheap\n2\n"))
    assert "3 cells and the header has 2" in shifted.error
    assert short == Row(3, {"id": "2", "text": None})


def test_find(tmp_path):
    table = read_table(save(tmp_path / "a.csv", "Review Text ,id,ID\na,1,2\n"))
    assert table.find("text", "review_text") == "Review Text"
    assert table.find("stars") is None
    with pytest.raises(ValueError, match="more than one column named 'id'"):
        table.find("id")


@pytest.mark.parametrize(
    "name, content, message",
    [
        ("a.csv", "text\nok\ncafé".encode("cp1252"), "line 3: the text is not UTF-8"),
        ("a.txt", "text".encode("utf-16"), "line 1: the text is not UTF-8"),
        ("a.csv", "", "is empty"),
        ("a.json", '[{"text": "a"}]', "one object on each line"),
        ("a.xls", "", "Save it as one of .csv"),
        ("a.xlsx", "id,text", "cannot be read as an Excel workbook"),
        ("a.parquet", "id,text", "cannot be read as Parquet"),
    ],
)
def test_unreadable_files(tmp_path, name, content, message):
    with pytest.raises(ValueError, match=message):
        read(save(tmp_path / name, content))


def test_json_lines(tmp_path):
    def nested(depth):
        return '{"a":' * depth + "1" + "}" * depth

    content = ['{"id": 123456789012345678901234}', "", "{", "[]", r'{"a": "\ud83d"}']
    content += [nested(MAX_NESTING + 1), nested(100_000), nested(MAX_NESTING)]
    rows = list(read_json_lines(save(tmp_path / "a.jsonl", "\n".join(content))))
    assert [row.number for row in rows] == [1, 3, 4, 5, 6, 7, 8]
    assert rows[0].cells == {"id": "123456789012345678901234"}
    causes = ["not valid JSON", "not a JSON object", "surrogate", "nested", "nested"]
    assert all(cause in row.error for cause, row in zip(causes, rows[1:]))
    assert rows[-1].error is None


def test_record_size_limit(tmp_path, monkeypatch):
    for module in (lines, delimited):
        monkeypatch.setattr(module, "MAX_RECORD_BYTES", 20)
    content = json.dumps({"text": "a" * 90}) + '\n{"text": "b"}\n'
    assert read(save(tmp_path / "a.jsonl", content)) == [
        Row(1, {}, lines.TOO_LARGE),
        Row(2, {"text": "b"}),
    ]
    for content in ("text\n" + "a" * 90, 'text\n"open\n' + "a\n" * 90):
        with pytest.raises(ValueError, match=r"a\.csv, row 2: The record is larger"):
            read(save(tmp_path / "a.csv", content))


def test_column_limit(tmp_path):
    wide = "a," * MAX_COLUMNS + "b\n"
    [row] = read(save(tmp_path / "a.csv", "id,text\n" + wide))
    assert "limit of 16,384" in row.error
    with pytest.raises(ValueError, match="limit of 16,384"):
        read(save(tmp_path / "a.csv", wide))


def test_workbook_cells_are_as_shown(tmp_path):
    day = datetime.date(2024, 3, 1)
    rows = [["Reviews"], [], [None, "id", "text", "day"], [None, 7, "a_x000D_\nb", day]]
    path = workbook(tmp_path / "a.xlsx", notes=[["See next sheet"]], data=rows)
    book = openpyxl.load_workbook(path)
    book["data"]["B4"].number_format = "000"
    book.save(path)
    assert read(path) == [Row(4, {"id": "007", "text": "a\r\nb", "day": day})]


def test_several_sheets_are_not_guessed_between(tmp_path):
    path = workbook(tmp_path / "a.xlsx", May=[["text"], ["a"]], June=[["text"], ["b"]])
    with pytest.raises(ValueError, match="several sheets: 'May', 'June'"):
        read(path)
    assert cells(path, sheet="june") == [{"text": "b"}]


def test_wrong_sheet_size_hides_no_rows(tmp_path):
    path = edited_workbook(tmp_path / "a.xlsx", lambda x: x.replace(b"A1:B3", b"A1:A1"))
    assert [row["text"] for row in cells(path)] == ["good", "bad"]


@pytest.mark.parametrize(
    "edit, message",
    [
        (lambda xml: b'<!DOCTYPE a [<!ENTITY b "c">]>' + xml, "XML entities"),
        (lambda xml: xml + b" " * MAX_RECORD_BYTES, "unzips to 32 MB"),
        (lambda xml: xml.replace(b'r="3"', b'r="9999999999"'), "1,048,576 rows"),
    ],
)
def test_workbook_limits(tmp_path, edit, message):
    with pytest.raises(ValueError, match=message):
        read(edited_workbook(tmp_path / "a.xlsx", edit))


def test_parquet(tmp_path):
    times = pa.array([1001, None], pa.timestamp("ns"))
    pq.write_table(
        pa.table({"text": ["NA", None], "at": times}), tmp_path / "a.parquet"
    )
    assert cells(tmp_path / "a.parquet") == [
        {"text": "NA", "at": datetime.datetime(1970, 1, 1, microsecond=1)},
        {"text": None, "at": None},
    ]


@SEEDED
@given(
    st.lists(st.text() | st.text(' ,;\t|"\r\nab'), max_size=6), st.sampled_from(",;\t")
)
def test_any_text_survives_csv(tmp_path_factory, texts, separator):
    path = tmp_path_factory.getbasetemp() / "any.csv"
    with path.open("w", encoding="utf-8", newline="") as file:
        writer = csv.writer(file, delimiter=separator)
        writer.writerows([("id", "text"), *enumerate(texts)])
    assert [row["text"] for row in cells(path)] == texts


@SEEDED
@given(
    st.lists(st.sampled_from([*' ,;\t"\r\n\0{}[]:1', "text", '"text"'])),
    st.sampled_from([".csv", ".txt", ".jsonl"]),
)
def test_junk_gives_rows_or_names_the_file(tmp_path_factory, pieces, suffix):
    path = save(tmp_path_factory.getbasetemp() / f"junk{suffix}", "".join(pieces))
    try:
        numbers = [row.number for row in read(path)]
    except ValueError as error:
        assert path.name in str(error)
    else:
        assert numbers == sorted(set(numbers))
