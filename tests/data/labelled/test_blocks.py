import pytest

from spacy_absa.data.labelled.formats import read_labelled


def test_vlsp(samples, in_words):
    read = read_labelled(samples / "vlsp.txt")
    assert (read.lang, read.unit) == ("vi", "text")
    assert read.records[0]["text"] == "#dalat Phòng rộng, bữa sáng nguội."
    assert [in_words(record, "triples") for record in read.records] == [
        [("ROOMS#DESIGN&FEATURES", "positive"), ("FOOD&DRINKS#QUALITY", "negative")],
        [],
        [("SERVICE#GENERAL", "positive")],
    ]


def test_examples_with_one_text_are_merged(samples, in_words):
    first, second = read_labelled(samples / "placeholders.txt").records
    assert first["text"] == "The motor is loud but the lid fits ."
    assert first["partial"] == ["terms"]
    assert in_words(first, "terms") == [("motor", "negative"), ("lid", "positive")]
    assert in_words(second, "terms") == [("café blender", "neutral")]


def test_chinese_loses_only_the_spaces_beside_its_characters(samples, in_words):
    read = read_labelled(samples / "chinese.txt")
    assert read.lang == "zh"
    assert read.records[1]["text"] == "它的usb hub和转轴都结实"
    assert in_words(read.records[1], "terms") == [("转轴", "positive")]


def test_a_repeated_placeholder_is_one_label(read_content):
    read = read_content("$T$ , more $T$ !\ntea\nPositive\n")
    assert read.records[0]["text"] == "tea , more tea !"
    assert read.records[0]["terms"] == [{"start": 0, "end": 3, "polarity": "positive"}]
    assert +read.notes == {"examples with several $T$, labelled at the first": 1}


@pytest.mark.parametrize(
    "content, message",
    [
        ("#1\nĐẹp\n{HOTEL#GENERAL positive}\n", "line 1: expected {CATEGORY"),
        ("#1\nĐẹp\n\n#2\n{HOTEL#GENERAL, positive}\n", "line 4: expected a line of"),
        ("$T$ ok\ntea\nPositive\n$T$ bad\nNegative\n", "line 4: expected three lines"),
        # Without a -1, the 1 could be positive (of 0 and 1) or neutral (of 0 to 2).
        ("$T$ ok\ntea\n1\n", "polarity '1' is ambiguous"),
        ("$T$" * 2000 + "\n" + "tea" * 2000 + "\nPositive\n", "over 1,000,000"),
    ],
    ids=range(5),
)
def test_malformed_files_are_refused(read_content, content, message):
    with pytest.raises(ValueError, match=message):
        read_content(content)
