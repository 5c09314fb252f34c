import pytest

from spacy_absa.topics import check_topics, read_topics


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_a_file_has_names_and_descriptions(encoding, tmp_path):
    text = "# mine\r\nCafé prices\r\n\r\n bags : lost: or late \r\n1:1 meetings"
    text += "\r\n#1 fit"
    (tmp_path / "topics.txt").write_bytes(text.encode(encoding))
    assert read_topics(tmp_path / "topics.txt") == {
        "Café prices": None,
        "bags": "lost: or late",
        "1:1 meetings": None,
        "#1 fit": None,
    }


def test_an_empty_file_is_refused(tmp_path):
    (tmp_path / "topics.txt").write_text("\n# none\n")
    with pytest.raises(ValueError, match="has no topics"):
        read_topics(tmp_path / "topics.txt")


@pytest.mark.parametrize(
    ("topics", "message"),
    [
        ("price", "a list of names"),
        (["price", " "], "no word"),
        ([3], "no word"),
        ({"price": ["cost"]}, "not a string"),
        (["a" * 2000], "characters long"),
        (map(str, range(10**9)), "over 2,000 topics"),
    ],
)
def test_bad_topics_are_refused(topics, message):
    with pytest.raises(ValueError, match=message):
        check_topics(topics)
