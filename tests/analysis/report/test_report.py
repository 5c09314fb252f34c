import pytest
from typer.testing import CliRunner

from spacy_absa.analysis.report import write_report
from spacy_absa.cli import app


def test_the_command_says_what_it_left_out(review, results_file, tmp_path):
    results = results_file(
        [
            review("cold pizza", "pizza|cold||bad", shop="A", day="01/02/2024"),
            review("fine tea", "tea|fine||meh", shop="B", day="soon"),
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
        "--title",
        "Q1",
    ]
    result = CliRunner().invoke(
        app, ["report", str(results), "-o", str(page), *options]
    )
    assert result.exit_code == 0 and "Reviews counted: 2." in result.stdout
    assert result.stderr.splitlines() == [
        "Left out: 1 row with an error.",
        "Left out: 1 row with no text.",
        "Not in the trend: 1 review with no date. Not read as dates: 'soon'.",
        "Counted as neither complaint nor praise: 'meh'.",
    ]
    html = page.read_text("utf-8")
    for shown in ("1 row with an error", "the text is too long", "007", "1 Feb 2024"):
        assert shown in html


@pytest.mark.parametrize(
    "polarity, options, message",
    [
        ("negative", {"by": "store"}, "no column 'store'.*'day', 'id', 'shop'"),
        ("negative", {"date": "shop"}, "'shop' has no dates.*holds 'north'"),
        ("negative", {"date": "day"}, "--date-order dmy"),
        ("angry", {}, "'angry'.*--complaint NAME"),
    ],
)
def test_a_refusal_keeps_the_old_page(
    review, results_file, tmp_path, polarity, options, message
):
    record = review("tea", f"tea|||{polarity}", shop="North", day="01/02/2024")
    results, page = results_file([record]), tmp_path / "report.html"
    page.write_text("old")
    with pytest.raises(ValueError, match=f"results.jsonl: .*{message}"):
        write_report(results, page, **options)
    assert page.read_text() == "old"
    assert set(tmp_path.iterdir()) == {results, page}


@pytest.mark.parametrize(
    "records, message",
    [
        ([{"text": "tea"}], "spacy-absa analyze"),
        ([{"text": "", "error": "broken"}], "broken"),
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


def test_the_page_stays_small_when_every_list_is_full(review, results_file, tmp_path):
    """Quotation marks are the longest characters once escaped."""
    pad, records = '"' * 70, []
    for n in range(2400):
        term, reason = f"t{n % 120}{pad}", f"r{n}{pad}"
        polarity = ("negative", "positive")[n // 120 % 2]
        record = review(
            f"{pad}{reason}{term}{pad * 3}",
            f"{term}|{reason}|{term}|{polarity}",
            shop=f"{n % 53}{pad}",
            day=f"{2023 + n % 2}-{n // 2 % 12 + 1}-15",
        )
        records.append({**record, "id": f"{n}{pad}"})
    page = tmp_path / "report.html"
    write_report(results_file(records), page, by="shop", date="day")
    assert page.stat().st_size < 5_000_000
