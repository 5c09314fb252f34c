import csv
import datetime
import gzip
import json
import zipfile

import openpyxl
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
import xlwt
from hypothesis import given, settings
from hypothesis import strategies as st

from spacy_absa.data.tables import delimited, lines
from spacy_absa.data.tables.reading import Row, read_json_lines, read_table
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
        ("a.csv.gz", "id,text", "cannot be unzipped"),
        ("a.csv.gz", gzip.compress(b"text\na", mtime=0)[:-9], "cannot be unzipped"),
        ("a.xlsx.gz", "", "only text formats"),
        ("a.csv", "", "is empty"),
        ("a.doc", "", "Save it as one of .csv"),
        ("a.xls", "id,text", "cannot be read as a workbook"),
        ("a.ods", "id,text", "cannot be read as a workbook"),
        ("a.xlsx", "id,text", "cannot be read as a workbook"),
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
    assert rows.pop(3) == Row(5, {"a": "\ufffd"})
    causes = ["not valid JSON", "not a JSON object", "nested", "nested"]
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


@pytest.mark.parametrize(
    "encoding, text",
    [
        ("cp1252", "The crème brûlée wasn’t worth €12."),
        ("cp1252", "It wasn’t good"),
        ("cp1250", "Bardzo dobra obsługa i świetne jedzenie"),
        ("cp1251", "Очень вкусно и недорого"),
        ("cp932", "料理は美味しいですが高い"),
        ("gbk", "好吃，但是太贵了"),
        ("utf-16", "Good 😀"),
        ("utf-16-le", "Good café"),
        ("utf-16-be", "Good tea"),
    ],
)
def test_encodings_are_recognised(tmp_path, encoding, text):
    data = f"id;text\r\n1;{text}\r\n".encode(encoding)
    for name, content in (("a.csv", data), ("a.CSV.gz", gzip.compress(data))):
        assert cells(save(tmp_path / name, content)) == [{"id": "1", "text": text}]


@pytest.mark.parametrize("encoding", ["utf-8", "cp1252"])
def test_the_first_accent_may_come_late(tmp_path, encoding):
    last = "The crème brûlée wasn’t good"
    content = ("a" * 999 + "\n") * 600 + last
    assert cells(save(tmp_path / "a.txt", content.encode(encoding)))[-1] == {
        "text": last
    }


def test_guesses_can_be_overruled(tmp_path):
    path = save(tmp_path / "export.dat", "id~text\n1~café, thé\n".encode("mac_roman"))
    options = {"format": "CSV", "encoding": "mac_roman", "delimiter": "~"}
    assert cells(path, **options) == [{"id": "1", "text": "café, thé"}]
    assert cells(path, **options, header=False)[0] == {
        "column 1": "id",
        "column 2": "text",
    }
    assert cells(path, format="txt", encoding="mac_roman")[0] == {"text": "id~text"}
    for wrong, message in [
        ({"format": "doc"}, "must be one of csv"),
        ({"encoding": "hex"}, "no encoding 'hex'"),
        ({"encoding": "utf-8"}, "not all in utf-8, near .*caf"),
        ({"delimiter": "ab"}, "one character"),
    ]:
        with pytest.raises(ValueError, match=message):
            read(path, **options | wrong)


def test_two_stray_quotes_join_no_rows_of_a_tsv(tmp_path):
    texts = ['"Best in town', "Cold soup", 'Only 12"', "Rude"]
    content = "id\ttext\n" + "".join(f"{n}\t{t}\n" for n, t in enumerate(texts))
    path = save(tmp_path / "a.tsv", content + '4\t"Two\nlines"\n')
    assert [row["text"] for row in cells(path)] == [*texts, "Two\nlines"]


def test_a_file_with_no_header_keeps_its_first_rows(tmp_path):
    path = save(tmp_path / "a.csv", '5,\n2,"Good, cheap"\n1,Cold\n')
    assert [tuple(row.cells.values()) for row in read(path)] == [
        ("5", ""),
        ("2", "Good, cheap"),
        ("1", "Cold"),
    ]
    path = save(tmp_path / "a.csv", "Good, cheap\nCold\nSlow, dear\n")
    assert cells(path, header=False)[0] == {"column 1": "Good, cheap"}


def test_a_header_that_comes_again_is_no_row(tmp_path):
    path = save(tmp_path / "a.csv", "id,text\n1,a\nid,text\n2,b\n")
    assert [row.number for row in read(path)] == [2, 4]


def test_qualtrics_headings_are_no_rows(tmp_path):
    top = [["EndDate", "Q4"], ["End Date", "How was it?"]]
    ids = [['{"ImportId":"endDate"}', '{"ImportId":"QID4_TEXT"}']]
    body = [["2025-01-02", "Fine"]]
    with (tmp_path / "a.csv").open("w", newline="") as file:
        csv.writer(file).writerows(top + ids + body)
    for path in (tmp_path / "a.csv", workbook(tmp_path / "a.xlsx", data=top + body)):
        table = read_table(path)
        assert table.questions["Q4"] == "How was it?"
        assert [row.cells for row in table] == [{"EndDate": "2025-01-02", "Q4": "Fine"}]


def test_surveymonkey_headings_are_no_rows(tmp_path):
    content = (
        "Respondent ID,Rate us,,Why?\n,Food,Staff,Open-Ended Response\n7,1,2,Cold\n"
    )
    assert cells(save(tmp_path / "a.csv", content)) == [
        {
            "Respondent ID": "7",
            "Rate us - Food": "1",
            "Rate us - Staff": "2",
            "Why?": "Cold",
        }
    ]


def test_xls(tmp_path):
    book = xlwt.Workbook()
    book.add_sheet("empty")
    sheet = book.add_sheet("data")
    for number, row in enumerate([["id", "text", "stars"], [7, "café", 4.5]], 2):
        for column, value in enumerate(row, 1):
            sheet.write(number, column, value)
    book.save(tmp_path / "a.xls")
    [row] = read(tmp_path / "a.xls")
    assert row == Row(4, {"id": 7, "text": "café", "stars": 4.5})
    assert type(row.cells["id"]) is int


def ods(path, *rows):
    """Each row is how often it is repeated, then (repeats, text) for each cell."""

    def cell(repeats, text):
        start = f'<table:table-cell table:number-columns-repeated="{repeats}"'
        value = (
            f' office:value-type="string"><text:p>{text}</text:p></table:table-cell>'
        )
        return start + (value if text else "/>")

    body = "".join(
        f'<table:table-row table:number-rows-repeated="{repeats}">'
        f"{''.join(cell(*each) for each in row)}</table:table-row>"
        for repeats, *row in rows
    )
    spaces = " ".join(
        f'xmlns:{name}="urn:oasis:names:tc:opendocument:xmlns:{name}:1.0"'
        for name in ("office", "table", "text")
    )
    with zipfile.ZipFile(path, "w") as archive:
        archive.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        archive.writestr("META-INF/manifest.xml", "<manifest/>")
        archive.writestr(
            "content.xml",
            f"<office:document-content {spaces}><office:body><office:spreadsheet>"
            f'<table:table table:name="a">{body}</table:table>'
            "</office:spreadsheet></office:body></office:document-content>",
        )
    return path


def test_ods(tmp_path):
    rows = [(1, (1, "text"), (16_000, "")), (2, (1, "café")), (10**6, (16_000, ""))]
    assert cells(ods(tmp_path / "a.ods", *rows)) == [{"text": "café"}] * 2


@pytest.mark.parametrize(
    "rows",
    [
        [(10**6, (1, "a" * 10_000))],
        [(90_000, (1, "")), (1, (1000, ""), (1, "far off"))],
    ],
)
def test_a_small_ods_cannot_fill_the_memory(tmp_path, rows):
    with pytest.raises(ValueError, match="too many repeated or empty cells"):
        read(ods(tmp_path / "a.ods", *rows))
