import csv
import unicodedata

import openpyxl
import pytest

from spacy_absa.data.labelled.formats import read_labelled


@pytest.fixture
def read_csv(read_content):
    return lambda *lines: read_content("\n".join(lines), "labels.csv").records


def test_rows_are_gathered_by_text(samples, in_words):
    both, tea, implicit, nothing, rice = read_labelled(samples / "labels.csv").records
    assert in_words(both, "opinions") == [
        ("crêpe", "cold", "FOOD#QUALITY", "negative"),
        ("staff", "kind", "SERVICE#GENERAL", "positive"),
    ]
    assert tea["terms"] == [{"start": 23, "end": 26, "polarity": "negative"}]
    assert implicit["terms"] == []
    assert in_words(implicit, "triples") == [("RESTAURANT#GENERAL", "negative")]
    assert nothing["terms"] == nothing["triples"] == nothing["opinions"] == []
    assert in_words(rice, "terms") == [("rice", "positive")]


def test_a_workbook_with_a_title_reads_like_the_csv(samples, tmp_path):
    book = openpyxl.Workbook()
    book.active.append(["Labels, week 12"])
    for row in csv.reader((samples / "labels.csv").read_text("utf-8").splitlines()):
        book.active.append([int(cell) if cell.isdigit() else cell for cell in row])
    book.save(tmp_path / "labels.xlsx")
    expected = read_labelled(samples / "labels.csv").records
    assert read_labelled(tmp_path / "labels.xlsx").records == expected


def test_json_lines_can_be_a_table(read_content, in_words):
    line = '{"text": "Good tea", "term": "tea", "polarity": "POS"}'
    (record,) = read_content(line, "labels.jsonl").records
    assert in_words(record, "terms") == [("tea", "positive")]


def test_spellings_are_normalised(read_csv, in_words):
    records = read_csv(
        "Review;Aspect Category ;SENTIMENT",
        "Good;Food;POS",
        "Fine;food ;Positive ",
        "Bad;FOOD;-1",
        "Hello;NA;NA",
    )
    assert [in_words(record, "triples") for record in records] == [
        [("Food", "positive")],
        [("Food", "positive")],
        [("Food", "negative")],
        [],
    ]
    assert set(records[0]) == {"text", "triples"}


@pytest.mark.parametrize(
    "text, term, start",
    [
        ("The price of Rice", "rice", 13),
        ("屏幕很亮", "屏幕", 0),
        ("I use C++ daily", "C++", 6),
        (unicodedata.normalize("NFD", "Ở phòng"), "phòng", 4),
    ],
)
def test_terms_are_found_as_whole_words(read_csv, text, term, start):
    (record,) = read_csv("text,term,polarity", f"{text},{term},neutral")
    assert record["terms"][0]["start"] == start


def test_stray_spaces_do_not_split_a_text(read_csv, in_words):
    (record,) = read_csv(
        "text,term,polarity,start,end",
        "Good tea and stale cake,tea,positive,,",
        " Good\u00a0tea  and stale cake ,cake,negative,21,25",
    )
    assert in_words(record, "terms") == [("tea", "positive"), ("cake", "negative")]


def test_a_term_without_a_category_leaves_the_triples_partial(read_csv):
    whole, partial = read_csv(
        "text,term,category,polarity", "Good tea,tea,drinks,pos", "Big cup,cup,,pos"
    )
    assert "partial" not in whole
    assert partial["partial"] == ["triples"]
    assert "opinion" not in whole["opinions"][0]


def test_every_bad_row_is_reported_and_none_is_guessed(read_csv):
    with pytest.raises(ValueError) as caught:
        read_csv(
            "text,term,polarity",
            "Tea or tea,tea,neutral",
            "Good tea,tea,positive",
            "Fair price,rice,positive",
            "Good tea,tea,",
            ",tea,positive",
            "Good,,positive",
        )
    expected = [
        "row 2: 'tea' is in the text 2 times. Give its offsets: 0-3 or 7-10.",
        "row 4: 'rice' is not in the text",
        "row 5: the polarity is missing",
        "row 6: the text is ''",
        "row 7: the polarity is about nothing",
    ]
    for line, part in zip(str(caught.value).splitlines(), expected, strict=True):
        assert part in line


def test_missing_columns_are_named(read_csv):
    with pytest.raises(ValueError, match="needs the columns.*It has: 'text', 'stars'"):
        read_csv("text,stars", "Good,5")


@pytest.mark.parametrize(
    "text, span, ordinal, start",
    [
        ("Tea or tea or tea", "tea", 1, 14),
        ("The price of rice and rice", "rice", 1, 13),
        ("The price of rice", "rice", 0, 13),
        ("Tea is good", "tea", 0, 0),
        ("Good pizzas", "pizza", 0, 5),
    ],
)
def test_setfit_ordinals(read_csv, text, span, ordinal, start):
    (record,) = read_csv("text,span,label,ordinal", f"{text},{span},positive,{ordinal}")
    assert record["terms"][0]["start"] == start


def test_an_ordinal_past_the_last_match_is_refused(read_csv):
    with pytest.raises(ValueError, match="row 2: the ordinal is 2, but 'tea' is in"):
        read_csv("text,span,label,ordinal", "tea or tea,tea,positive,2")


def test_topics_are_complete_for_the_names_in_the_file(read_csv, in_words):
    both, neither = read_csv(
        "text,topic,term,polarity",
        "Snug and quick,#1 fit,,positive",
        "Snug and quick,C#,quick,positive",
        "Hello,c#,,Not mentioned",
        "Hello,refunds,,not mentioned",
    )
    assert in_words(both, "terms") == [("quick", "positive")]
    assert in_words(both, "categories") == [
        ("#1 fit", "positive"),
        ("C#", "positive"),
        ("refunds", None),
    ]
    assert [item["polarity"] for item in neither["categories"]] == [None] * 3
    assert both["partial"] == neither["partial"] == ["categories"]
    assert "triples" not in both


def test_a_short_table_under_two_title_lines(tmp_path):
    path = tmp_path / "labels.csv"
    path.write_text(
        "Labels\nExported 4 January\ntext,term,polarity,start,end\n"
        "Good tea,tea,positive,,\nHello,,,,\n"
    )
    assert [r["text"] for r in read_labelled(path).records] == ["Good tea", "Hello"]
