import json
import random
from xml.etree import ElementTree

import openpyxl
import pytest
import spacy
from typer.testing import CliRunner

from spacy_absa.cli import app
from spacy_absa.data.labelled.formats import read_labelled
from spacy_absa.records import category_name
from spacy_absa.sampling import label_studio, sheet
from spacy_absa.sampling.choice import Scheme, Suggestion
from spacy_absa.sampling.run import sample_file

TOPICS = ["C#", "#1 fit", "=price", "positive vibes", "A & <B>"]
WORDS = [
    "tea",
    "Tea",
    "=1+1",
    "-",
    "😀",
    "crêpe;",
    '"',
    "@home",
    "'",
    "屏幕",
    "007",
    "NA",
]


@pytest.fixture
def reviews(tmp_path, monkeypatch, records):
    monkeypatch.chdir(tmp_path)
    texts = [record["text"] for record in records]
    rows = [f"{one} {other}" for one, other in zip(texts, reversed(texts))]
    (tmp_path / "reviews.txt").write_text("\n".join(rows))
    (tmp_path / "topics.txt").write_text("FOOD#QUALITY\nSERVICE#GENERAL\n")
    return tmp_path / "reviews.txt"


def run(command):
    result = CliRunner().invoke(app, command.split(), catch_exceptions=False)
    assert result.exit_code == 0, result.output
    return result.output


def submit_unchanged(path):
    tasks = json.loads(path.read_text("utf-8"))
    path.write_text(json.dumps([t | {"annotations": t["predictions"]} for t in tasks]))


def awkward_suggestion(rng, number):
    words = rng.choices(WORDS, k=5)
    index = rng.randrange(5)
    start = len(" ".join([*words[:index], ""]))
    term = {"start": start, "end": start + len(words[index]), "text": words[index]}
    verdicts = [(name, "negative") for name in rng.sample(TOPICS, rng.randrange(3))]
    terms = [term | {"polarity": "positive"}] * rng.randrange(2)
    return Suggestion(f"{' '.join(words)} n{number}", terms, verdicts)


@pytest.mark.parametrize(
    "suffix, write",
    [
        (".csv", sheet.write_csv),
        (".xlsx", sheet.write_xlsx),
        (".json", label_studio.write_tasks),
    ],
)
def test_what_is_written_is_read_back_as_it_was(tmp_path, suffix, write):
    rng, path = random.Random(0), tmp_path / f"sample{suffix}"
    suggestions = [awkward_suggestion(rng, number) for number in range(200)]
    suggestions[0].verdicts.append(("refunds", None))
    names = [*TOPICS, "refunds"]
    write(suggestions, Scheme("categories", names, ["negative"], True), path)
    if suffix == ".json":
        submit_unchanged(path)
    for record, own in zip(read_labelled(path).records, suggestions, strict=True):
        assert record["text"] == own.text
        spelt = [t | {"text": own.text[t["start"] : t["end"]]} for t in record["terms"]]
        assert spelt == own.terms
        topics = {category_name(c): c["polarity"] for c in record["categories"]}
        assert topics == dict.fromkeys(names) | dict(own.verdicts)


def test_no_text_becomes_a_formula(tmp_path):
    suggestions = [Suggestion("=1+1", [], [("=price", "negative")])]
    scheme = Scheme("categories", ["=price"], ["negative"], has_terms=False)
    sheet.write_csv(suggestions, scheme, tmp_path / "a.csv")
    assert "'=1+1,'=price,negative" in (tmp_path / "a.csv").read_text("utf-8")
    sheet.write_xlsx(suggestions, scheme, tmp_path / "a.xlsx")
    book = openpyxl.load_workbook(tmp_path / "a.xlsx")
    assert "f" not in {cell.data_type for tab in book for row in tab for cell in row}


def test_a_corrected_sample_trains_its_topics(reviews, trained_path, tiny_encoder):
    printed = run(f"sample {trained_path} {reviews} --topics topics.txt -o a.xlsx")
    assert "Found only 8 different sentences" in printed
    book = openpyxl.load_workbook("a.xlsx")
    book.active.append(["We came on a Monday.", "day of the week", None, "neutral"])
    book.save("a.xlsx")
    run(f"train a.xlsx --output out --encoder {tiny_encoder} --training.max_steps 2")
    nlp = spacy.load("out/model-best")
    assert nlp.pipe_names == ["absa_transformer", "absa_term", "absa_categories"]
    assert "day of the week" in nlp.get_pipe("absa_categories").categories


def test_without_topics_the_categories_are_checked(reviews, trained):
    output = reviews.with_name("tasks.json")
    sample_file(trained, reviews, output)
    view = ElementTree.parse("tasks.interface.xml")
    offered = [choice.get("value") for choice in view.iterfind("Choices/Choice")]
    assert "FOOD#QUALITY: negative" in offered
    submit_unchanged(output)
    records = {record["text"]: record for record in read_labelled(output).records}
    assert records["The soup was cold."] == {
        "text": "The soup was cold.",
        "terms": [{"start": 4, "end": 8, "polarity": "negative"}],
        "triples": [{"entity": "FOOD", "attribute": "QUALITY", "polarity": "negative"}],
    }


def test_a_second_round_has_other_sentences_and_spares_the_first(reviews, trained):
    first, second = reviews.with_name("1.csv"), reviews.with_name("2.csv")
    chosen = sample_file(trained, reviews, first, size=4)
    with pytest.raises(ValueError, match="may hold corrections"):
        sample_file(trained, reviews, first)
    chosen += sample_file(trained, reviews, second, size=4, exclude=[first])
    assert len({suggestion.text for suggestion in chosen}) == 8


@pytest.mark.parametrize(
    "name, options, message",
    [
        ("a.txt", {}, "must end in"),
        ("a.csv", {"size": 10**9}, "between 1 and"),
        ("a.csv", {"size": 1, "topics": ["FOOD#QUALITY", "SERVICE#GENERAL"]}, "2 or"),
    ],
)
def test_impossible_requests_are_refused(reviews, trained, name, options, message):
    with pytest.raises(ValueError, match=message):
        sample_file(trained, reviews, reviews.with_name(name), **options)
    assert not reviews.with_name(name).exists()
