import pytest

from spacy_absa.data.labelled.formats import read_labelled


def test_asqp_strings_are_placed(samples, in_words):
    read = read_labelled(samples / "asqp.txt")
    rice, cafe = read.records
    assert in_words(rice, "opinions") == [
        ("rice", "fluffy", "FOOD#STYLE_OPTIONS", "positive"),
        (None, "fair", "FOOD#PRICES", "positive"),
    ]
    assert rice["terms"][0]["start"] == rice["text"].rindex("rice")
    assert in_words(cafe, "opinions")[0][1] == "ca n't be faulted"
    assert +read.notes == {
        "repeated strings, placed at the closest term and opinion": 1,
        "misspelt strings, placed on the most similar tokens": 1,
    }


def test_acos_ends_are_exclusive(samples, in_words):
    first, second = read_labelled(samples / "acos.tsv").records
    assert in_words(first, "opinions") == [
        ("hinge", "very weak", "LAPTOP#QUALITY", "negative")
    ]
    assert in_words(second, "opinions") == [
        (None, None, "LAPTOP#GENERAL", "negative"),
        ("café", None, "SUPPORT#GENERAL", "neutral"),
    ]


def test_dmaste_ends_are_inclusive(samples, in_words):
    first, second = read_labelled(samples / "dmaste.txt").records
    assert in_words(first, "opinions") == [
        ("zip", "doesn 't close", None, "negative"),
        (None, "Warm", None, "positive"),
    ]
    assert in_words(second, "terms") == [("café mug", "positive")]
    assert "triples" not in first


def test_an_unlabelled_first_line_does_not_hide_the_format(read_content):
    read = read_content(
        "Hello .####[]####Home\nNice mug####[([1], [0], 'POS')]####Home"
    )
    assert [len(record["opinions"]) for record in read.records] == [0, 1]


@pytest.mark.parametrize(
    "line, message",
    [
        ("Nice tea####[['scones', 'food quality', 'positive', 'Nice']]", "not in the"),
        ("Nice tea####[['tea', 'food quality', 'positive']]", "is not .term, category"),
        ("Nice tea####[['tea', exit()]]", "not a Python list"),
        ("Nice tea####[([1], [0, 2], 'POS')]", "outside the text's 2 tokens"),
        ("nice tea\t1,2 FOOD#QUALITY 2 0,1\t1,2 FOOD 5 0,1", "is not like"),
    ],
)
def test_malformed_lines_are_refused(read_content, line, message):
    with pytest.raises(ValueError, match=f"labels.txt, line 2: .*{message}"):
        read_content(f"\n{line}\n")
