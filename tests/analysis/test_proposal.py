import pytest
from typer.testing import CliRunner

from spacy_absa.analysis.proposal import propose_topics, rank_candidates
from spacy_absa.analysis.report.sides import Sides
from spacy_absa.analysis.report.tally import Columns, Tally
from spacy_absa.cli import app
from spacy_absa.topics import read_topics


@pytest.fixture
def reviews(tmp_path):
    texts = ["bad crew", "good staff", "bad staff then\nan aside", "bad pizzas"]
    texts += ["good pizzas", "bad #wifi:5g", "bad #wifi:5g", "good soup", " "]
    path = tmp_path / "reviews.csv"
    path.write_text("text\n" + "".join(f'"{text}"\n' for text in texts))
    return path


def candidates(records):
    tally = Tally(records, Sides((), ()), Columns())
    return [(c.name, len(c.reviews())) for c in rank_candidates(tally)]


def test_the_proposal_is_a_topics_file(stub_model, reviews, tmp_path):
    output = tmp_path / "topics.txt"
    arguments = map(str, ["topics", stub_model, reviews, "--output", output])
    assert CliRunner().invoke(app, list(arguments)).exit_code == 0
    assert read_topics(output) == {"staff": None, "pizzas": None, "wifi 5g": None}
    assert (
        "# 3 reviews: 2 with complaints, 1 with praise. Includes crew.\n"
        in output.read_text()
    )
    assert "# + good staff\nstaff\n" in output.read_text()


def test_edits_and_inputs_are_never_replaced(stub_model, reviews, tmp_path):
    output = tmp_path / "topics.txt"
    propose_topics(stub_model, reviews, output)
    assert propose_topics(stub_model, reviews, output, limit=1) == ["staff"]
    output.write_text(edited := output.read_text().replace("\nstaff", "\npeople"))
    for path in (output, reviews):
        with pytest.raises(ValueError, match="--overwrite"):
            propose_topics(stub_model, reviews, path)
    assert output.read_text() == edited


def test_too_few_reviews(stub_model, reviews, tmp_path):
    with pytest.raises(ValueError, match="no topics to propose"):
        propose_topics(stub_model, reviews, tmp_path / "topics.txt", sample=1)


def test_related_terms_make_one_topic():
    counts = {"management": 6, "managers": 3, "senior management": 2, "hours": 3}
    counts |= {"opening hours": 2}
    records = [
        {
            "text": term,
            "terms": [{"start": 0, "end": len(term), "polarity": "negative"}],
        }
        for term, count in counts.items()
        for _ in range(count)
    ]
    assert candidates(records) == [
        ("management", 11),
        ("hours", 3),
        ("opening hours", 2),
    ]


def test_what_is_judged_but_never_named_is_proposed():
    triples = [
        {"entity": "PRICE", "attribute": "VALUE", "polarity": "negative"},
        {"entity": "OVERALL", "attribute": "EXPERIENCE", "polarity": "negative"},
    ]
    records = [{"text": "Too dear, never again.", "triples": triples}] * 2
    assert candidates(records) == [("Value for money", 2)]
