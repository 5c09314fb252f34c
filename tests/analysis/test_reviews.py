import json

import pytest

from spacy_absa.analysis.reviews import Review, read_reviews


def reviews(tmp_path, content, name="a.csv", **options):
    (tmp_path / name).write_text(content, "utf-8")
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
    (tmp_path / "b" / "c.jsonl").write_text('{"text": "a"}\n{"x": 1}\n')
    (tmp_path / "a.txt").write_text("tea\n")
    (tmp_path / "_SUCCESS").touch()
    assert list(read_reviews(tmp_path)) == [
        Review(1, "tea", {"source_file": "a.txt"}, None),
        Review(1, "a", {"source_file": "b/c.jsonl"}, None),
        Review(2, "", {"x": 1, "source_file": "b/c.jsonl"}, None),
    ]
    (tmp_path / "d.doc").touch()
    with pytest.raises(ValueError, match="d.doc is not in a format"):
        list(read_reviews(tmp_path))


def chosen(tmp_path, content, **options):
    notes = []
    reviews(tmp_path, content, notify=notes.append, **options)
    [note] = notes
    return note.partition("reading the text from ")[2]


@pytest.mark.parametrize(
    "content, note",
    [
        ("said,feedback\nGood tea,1\nCold soup,0", "'said'."),
        ("stars,said,feedback\n5,Good tea,yes\n1,Cold soup,no", "'said'."),
        ("review,content\nGood,https://a.example/x", "'review'."),
        ("n,who,avis\n1,Blue Lagoon,Très bon\n2,Red Lion,Trop cher", "'avis'."),
        ("n,评论\n1,好吃但是太贵了", "'评论'."),
        ("n,said,owner reply\n1,Good tea,Thank you", "'said'."),
        ("n,said,dislikes\n1,Good tea,", "'said', 'dislikes' (as cons)."),
        ("full review,cons\nGood tea,Soup", "'full review', 'cons' (as cons)."),
        ("2,Good tea\n1,Cold soup", "'column 2'."),
        ("body,title\nGood tea,Fine\nCold,Bad", "'title', 'body'."),
        ("body,title\nGood tea,Kettle\nCold,Kettle", "'body'."),
        ("text,negative_reason\nBad,Late\nSlow,Late", "'text'."),
        ("Pros,Cons,likes\nTea,Soup,4", "'Pros' (as pros), 'Cons' (as cons)."),
        (
            "text,note\nGood,Call them back",
            "'text'. Not read, though it looks like text: 'note'.",
        ),
    ],
)
def test_the_choice_of_columns_is_prose_and_is_told(tmp_path, content, note):
    assert chosen(tmp_path, content) == note


@pytest.mark.parametrize(
    "content",
    ["id,feedback\n1,0\n2,1", "id,text\n1,4\n2,5", "n,a,b\n1,Good tea,Cold soup"],
)
def test_no_column_is_chosen_at_a_guess(tmp_path, content):
    with pytest.raises(ValueError, match="not clear which column"):
        reviews(tmp_path, content)


@pytest.mark.parametrize(
    "name, side",
    [
        ("Negative_Review", "Cons"),
        ("reviewDisliked", "Cons"),
        ("What didn’t you like?", "Cons"),
        ("What did you not like?", "Cons"),
        ("What did you like least?", "Cons"),
        ("What did you like most?", "Pros"),
        ("What do you like about us?", "Pros"),
        ("What did you like or dislike?", None),
        ("How did you like your stay?", None),
        ("Would you like to add anything?", None),
        ("Pros and cons", None),
        ("consumer_comment", None),
    ],
)
def test_a_name_tells_the_side(tmp_path, name, side):
    [review] = reviews(tmp_path, f"id,{name}\n1,Tea", text_column=name)
    assert review.text == "Tea"
    assert [p.side for p in review.passages] == ([side] if side else [])


def test_several_columns_are_one_review(tmp_path):
    content = "a,b,c,d\nFine,,Soup,x\n"
    [review] = reviews(tmp_path, content, text_column=["a", "b"], cons_column="c")
    assert (review.text, review.meta) == ("Fine\n\nSoup", {"d": "x"})
    assert review.passages == [
        ("a", None, 0, 4),
        ("b", None, 4, 4),
        ("c", "Cons", 6, 10),
    ]


def test_a_title_that_was_not_asked_for_stays_a_column(tmp_path):
    [review] = reviews(tmp_path, "title,body\nFine,Good tea\n")
    assert (review.text, review.meta) == ("Fine\n\nGood tea", {"title": "Fine"})


def test_nested_fields_are_named_with_dots(tmp_path):
    rows = [{"r": {"said": "Tea", "nr": 7}, "by": {"town": "Hue"}}, {"r": None}]
    options = {"text_column": "r.said", "id_column": "r.nr"}
    assert reviews(tmp_path, json.dumps({"all": rows}), "a.json", **options) == [
        Review(7, "Tea", {"by": {"town": "Hue"}}, None),
        Review(2, "", {"r": None}, None),
    ]


def test_a_columns_number_is_not_looked_for_as_a_header(tmp_path):
    found = reviews(tmp_path, "2,Good tea\n1,Cold soup\n", text_column="2")
    assert [review.text for review in found] == ["Good tea", "Cold soup"]
