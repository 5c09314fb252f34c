import itertools

import pytest
import spacy
from typer.testing import CliRunner

from spacy_absa.cli import app
from spacy_absa.distillation import run
from spacy_absa.distillation.student import make_student


@pytest.fixture
def reviews(records, tmp_path):
    pairs = itertools.permutations([record["text"] for record in records], 2)
    path = tmp_path / "reviews.txt"
    path.write_text("\n".join(map(" ".join, pairs)))
    return path


def test_the_student_learns_every_head(
    trained_path, reviews, tiny_encoder, records, labels_of, tmp_path, monkeypatch
):
    monkeypatch.setattr(run, "LEARN_RATE", 0.002)
    monkeypatch.setattr(run, "HEAD_LEARN_RATE", 0.01)
    monkeypatch.setattr(run, "BATCH_TOKENS", 60)
    output = tmp_path / "small"
    arguments = [trained_path, reviews, "--output", output, "--encoder", tiny_encoder]
    result = CliRunner().invoke(
        app, ["distill", *map(str, arguments), "--steps", "150"]
    )
    assert result.exit_code == 0, result.exception
    assert "on terms: F1 1.00" in result.output and "speed-up" in result.output
    teacher, student = spacy.load(trained_path), spacy.load(output)
    for record in records[:3]:
        assert labels_of(student(record["text"])) == labels_of(teacher(record["text"]))


def test_labelled_texts_correct_the_teacher(
    trained, tiny_encoder, records, monkeypatch
):
    monkeypatch.setattr(run, "LEARN_RATE", 0.002)
    monkeypatch.setattr(run, "HEAD_LEARN_RATE", 0.01)
    monkeypatch.setattr(run, "BATCH_TOKENS", 20)
    pizza, soup = records[:2]
    contrary = {
        "text": soup["text"],
        "terms": [soup["terms"][0] | {"polarity": "positive"}],
    }
    student = make_student(trained, tiny_encoder)
    run.distill(trained, student, [pizza, records[3]], 60, labelled=[contrary])
    assert [term.polarity for term in student(soup["text"])._.absa_terms] == [
        "positive"
    ]


def test_a_long_stream_is_sampled_evenly(trained, monkeypatch):
    monkeypatch.setattr(run, "MAX_TEXTS", 200)
    texts, held_out = run.sample_texts(trained, map(str, range(10_000)))
    assert (len(texts), len(held_out), set(texts) & set(held_out)) == (180, 20, set())
    assert 4000 < sum(map(int, texts)) / len(texts) < 6000


def test_too_few_reviews_are_refused(trained):
    with pytest.raises(ValueError, match="only 1 different"):
        run.sample_texts(trained, ["Good."] * 50 + [" "])


def test_a_teacher_needs_the_shared_encoder():
    with pytest.raises(ValueError, match="needs an 'absa_transformer'"):
        make_student(spacy.blank("en"))
