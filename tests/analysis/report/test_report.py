import json
from pathlib import Path

import openpyxl
import pytest
from typer.testing import CliRunner

from spacy_absa.analysis.errors import OTHER_LANGUAGE
from spacy_absa.analysis.report import write_report
from spacy_absa.cli import app

STORED = Path(__file__).parents[2] / "stored" / "format-1"
COLUMNS = {"by": "shop", "date": "day", "rating": "stars"}


def test_the_command_says_what_it_left_out(review, results_file, tmp_path):
    results = results_file(
        [
            review("cold pizza", "pizza|cold||bad", shop="A", day="01/02/2024", n=2),
            review("fine tea", "tea|fine||meh", shop="B", day="soon", n="n/a"),
            {"text": "Du thé", "error": OTHER_LANGUAGE.format("French")},
            {"id": "007", "text": "", "error": "the text is too long"},
            {"text": "", "terms": []},
        ]
    )
    page = tmp_path / "new" / "report.html"
    options = [
        "--by",
        "SHOP",
        "--date",
        "Day",
        "--date-order",
        "dmy",
        "--complaint",
        "bad",
        "--rating",
        "N",
        "--title",
        "Q1",
    ]
    result = CliRunner().invoke(
        app, ["report", str(results), "-o", str(page), *options]
    )
    assert result.exit_code == 0 and "Reviews counted: 2." in result.stdout
    assert result.stderr.splitlines() == [
        "Left out: 1 row in another language (French 1).",
        "Left out: 1 row with an error.",
        "Left out: 1 row with no text.",
        "Not in the trend: 1 review with no date. Not read as dates: 'soon'.",
        "Not in the ratings: 1 review with no rating. Not read as ratings: 'n/a'.",
        "Counted as neither complaint nor praise: 'meh'.",
    ]
    html = page.read_text("utf-8")
    for shown in ("(French 1)", "the text is too long", "007", "1 Feb 2024"):
        assert shown in html


@pytest.mark.parametrize(
    "polarity, options, message",
    [
        ("negative", {"by": "store"}, "no column 'store'.*'day', 'id', 'shop'"),
        ("negative", {"date": "shop"}, "'shop' has no dates.*holds 'north'"),
        ("negative", {"date": "day"}, "--date-order dmy"),
        ("negative", {"rating": "shop"}, "'shop' does not hold ratings.*'north'"),
        ("angry", {}, "'angry'.*--complaint NAME"),
    ],
)
def test_a_refusal_keeps_the_old_page(
    review, results_file, tmp_path, polarity, options, message
):
    record = review("tea", f"tea|||{polarity}", shop="North", day="01/02/2024")
    results, page = results_file([record]), tmp_path / "report.html"
    write_report(results, page, complaints=["angry"])
    old = page.read_bytes()
    with pytest.raises(ValueError, match=f"results.jsonl: .*{message}"):
        write_report(results, page, **options)
    assert page.read_bytes() == old
    assert set(tmp_path.iterdir()) == {results, page}


@pytest.mark.parametrize(
    "records, message",
    [
        ([{"text": "tea"}], "spacy-absa analyze"),
        ([{"text": "", "error": "broken"}], "broken"),
        ([{"text": "Thé", "error": OTHER_LANGUAGE.format("French")}], "French 1"),
    ],
)
def test_nothing_to_report(results_file, tmp_path, records, message):
    with pytest.raises(ValueError, match=message):
        write_report(results_file(records), tmp_path / "report.html")


def test_no_findings_is_a_result(review, results_file, tmp_path):
    page = tmp_path / "report.html"
    results = results_file([review("We came.", shop="A", day="2024-01-05")])
    write_report(results, page, by="shop", date="day")
    assert "No complaints or praise were found" in page.read_text("utf-8")


def test_the_input_is_never_overwritten(review, results_file, tmp_path):
    results, link = results_file([review("tea", "tea|||negative")]), tmp_path / "a.html"
    link.symlink_to(results)
    before = results.read_bytes()
    for output in (results, link):
        with pytest.raises(ValueError):
            write_report(results, output)
    assert results.read_bytes() == before


@pytest.mark.parametrize("name", ["report.html", "report.xlsx", "report.json"])
def test_only_an_earlier_report_is_replaced(review, results_file, tmp_path, name):
    results, output = results_file([review("tea", "tea|||negative")]), tmp_path / name
    output.write_text("mine")
    with pytest.raises(ValueError, match="not an earlier output"):
        write_report(results, output)
    assert output.read_text() == "mine"
    write_report(results, output, overwrite=True)
    first = output.read_bytes()
    write_report(results, output, title="Second")
    assert b"mine" != first != output.read_bytes()


def test_another_workbook_is_not_replaced(review, results_file, tmp_path):
    openpyxl.Workbook().save(output := tmp_path / "reviews.xlsx")
    with pytest.raises(ValueError, match="not an earlier output"):
        write_report(results_file([review("tea", "tea|||negative")]), output)


def test_json(planted, results_file, tmp_path):
    records, output = planted(600), tmp_path / "report.json"
    write_report(results_file(records), output, **COLUMNS)
    report = json.loads(output.read_text("utf-8"))
    topics = {topic["name"]: topic for topic in report["topics"]}
    for key, word in (("complaints", "Bad"), ("praise", "Good")):
        expected = sum(f"{word} delays" in record["text"] for record in records)
        assert topics["delays"][key] == expected
    lost = topics["delays"]["stars_lost"]
    assert 1 < lost["low"] < lost["estimate"] < lost["high"] < 2
    assert report["summary"][1].startswith("The costliest complaint is about delays.")
    assert [group["name"] for group in report["groups"]][2:] == ["Store 3", "Store 10"]
    by_group = [r for r in report["topics_by_group"] if r["topic"] == "delays"]
    assert sum(row["complaints"] for row in by_group) == topics["delays"]["complaints"]

    write_report(results_file(records), output)
    report = json.loads(output.read_text("utf-8"))
    assert [topic["stars_lost"] for topic in report["topics"]] == [None] * 5


def test_a_workbook_keeps_text_as_text(review, results_file, tmp_path):
    formula = '=HYPERLINK("x")'
    rows = [review(formula, f"{formula}|||negative", shop="=1+1\x07")] * 2
    write_report(results_file(rows), tmp_path / "a.xlsx", by="shop", title="=2+2")
    workbook = openpyxl.load_workbook(tmp_path / "a.xlsx")
    heading, row = workbook["Topics"].values
    assert (heading[:3], row[:3]) == (("Name", "Complaints", "Praise"), (formula, 2, 0))
    assert workbook["Groups"]["A2"].value == "=1+1"
    cells = [cell for sheet in workbook for row in sheet.rows for cell in row]
    assert "f" not in {cell.data_type for cell in cells}


@pytest.mark.parametrize("texts", [True, False])
def test_what_the_page_gives_away(review, results_file, tmp_path, texts):
    text = "My neighbour Zelda found the tea undrinkable."
    rows = [
        {**review(text, "tea|undrinkable||negative", email="a@b.example"), "id": "x71"},
        {"id": "x72", "text": "", "error": "unreadable cell"},
    ]
    write_report(results_file(rows), tmp_path / "report.html", texts=texts)
    html = (tmp_path / "report.html").read_text("utf-8")
    for private in ("Zelda", "undrinkable", "x71", "x72", "unreadable cell"):
        assert (private in html) == texts
    assert "a@b.example" not in html and ">tea<" in html


def test_repeated_reviews_are_pointed_out(review, results_file, tmp_path):
    rows = [review("Nice.")] * 5 + [review("It was a long story. " * 4)] * 3
    outcome = write_report(results_file(rows), tmp_path / "report.html")
    [note] = outcome.notes
    assert outcome.reviews == 8 and note.startswith("Counted again: 2 reviews")


def test_the_terms_file_is_used(review, results_file, tmp_path):
    rows = [review(t, f"{t}|||negative") for t in ("lattes", "mocha", "Acme", "tea")]
    (terms := tmp_path / "terms.txt").write_text("Coffee: latte, mocha\nignore: acme")
    arguments = [results_file(rows), "--terms", terms, "-o", tmp_path / "a.json"]
    assert CliRunner().invoke(app, ["report", *map(str, arguments)]).exit_code == 0
    topics = json.loads((tmp_path / "a.json").read_text())["topics"]
    assert [(t["name"], t["complaints"]) for t in topics] == [("Coffee", 2), ("tea", 1)]


def test_every_stored_format_gives_the_same_tables(tmp_path):
    reports = []
    for suffix in ("jsonl", "csv", "parquet"):
        write_report(STORED / f"results.{suffix}", tmp_path / "a.json", by="branch")
        reports.append(json.loads((tmp_path / "a.json").read_text()))
    assert reports[0] == reports[1] == reports[2]
    assert "Food quality" in [topic["name"] for topic in reports[0]["topics"]]
