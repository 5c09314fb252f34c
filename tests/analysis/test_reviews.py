import pytest

from spacy_absa.analysis.reviews import Review, read_reviews


def reviews(tmp_path, content, name="a.csv", **options):
    (tmp_path / name).write_text(content)
    return list(read_reviews(tmp_path / name, **options))


def test_usual_names_are_found(tmp_path):
    found = reviews(tmp_path, "ID, Review Text ,stars\n007,NA,5\n007,,\n")
    assert found == [
        Review("007", "NA", {"stars": "5"}, None),
        Review("007", "", {"stars": ""}, None),
    ]


def test_named_columns(tmp_path):
    content = "Export\n\nid,key,Avis\n1,k,bon\n"
    found = reviews(tmp_path, content, text_column="avis ", id_column="KEY")
    assert found == [Review("k", "bon", {"id": "1"}, None)]
    with pytest.raises(ValueError, match="no column 'nr'. Its columns are 'id', 'key'"):
        reviews(tmp_path, content, text_column="avis", id_column="nr")


@pytest.mark.parametrize("names", [("review", "comment"), ("nr", "avis")])
def test_unclear_text_column_lists_them(tmp_path, names):
    with pytest.raises(ValueError, match="columns are '{}', '{}'".format(*names)):
        reviews(tmp_path, ",".join(names) + "\na,b\n")


def test_first_review_is_not_taken_for_a_header(tmp_path):
    with pytest.raises(ValueError, match="--text-column"):
        reviews(tmp_path, "good tea\nbad tea\n")


def test_folder(tmp_path):
    (tmp_path / "b").mkdir()
    (tmp_path / "b" / "c.jsonl").write_text('{"text": 5}\n{"x": 1}\n')
    (tmp_path / "a.txt").write_text("tea\n")
    (tmp_path / "_SUCCESS").touch()
    assert list(read_reviews(tmp_path)) == [
        Review(1, "tea", {"source_file": "a.txt"}, None),
        Review(1, "5", {"source_file": "b/c.jsonl"}, None),
        Review(2, "", {"x": 1, "source_file": "b/c.jsonl"}, None),
    ]
    (tmp_path / "d.xls").touch()
    with pytest.raises(ValueError, match="d.xls is not in a format"):
        list(read_reviews(tmp_path))
