import pytest

from spacy_absa.data.labelled.formats import read_labelled


def sentence(label, text="Good tea."):
    return (
        f"<sentences><sentence id='7'><text>{text}</text>{label}</sentence></sentences>"
    )


def test_2014_terms_and_flat_categories_are_not_linked(samples, in_words):
    first, second = read_labelled(samples / "semeval14.xml").records
    assert in_words(first, "terms") == [("crêpes", "positive"), ("cider", "negative")]
    assert first["triples"] == [
        {"entity": "food", "attribute": None, "polarity": "conflict"}
    ]
    assert second == {"text": " We came by tram.", "terms": [], "triples": []}


def test_2016_opinions_give_terms_and_triples(samples, in_words):
    read = read_labelled(samples / "semeval16.xml")
    mixed, implicit, empty = read.records
    assert in_words(mixed, "terms") == [("soup", "conflict")]
    assert in_words(mixed, "opinions") == [
        ("soup", "FOOD#QUALITY", "positive"),
        ("soup", "FOOD#PRICES", "negative"),
    ]
    assert implicit["terms"] == []
    assert in_words(implicit, "triples") == [("RESTAURANT#GENERAL", "positive")]
    assert empty["terms"] == empty["triples"] == empty["opinions"] == []
    assert +read.notes == {"terms with disagreeing polarities, now `conflict`": 1}


def test_subtask_2_labels_whole_reviews(samples, in_words):
    read = read_labelled(samples / "subtask2.xml")
    (review,) = read.records
    assert read.unit == "text"
    assert review["text"] == "The soup is tasty. So is the bread."
    assert in_words(review, "triples") == [("FOOD#QUALITY", "positive")]


def test_opinions_without_targets_say_nothing_of_terms(read_content):
    xml = sentence("<Opinion category='LAPTOP#PRICE' polarity='neutral'/>")
    assert set(read_content(xml).records[0]) == {"text", "triples"}


@pytest.mark.parametrize(
    "xml, message",
    [
        (
            sentence("<aspectTerm term='tea' polarity='positive' from='0' to='4'/>"),
            "id 7: offsets 0-4 hold 'Good', not 'tea'",
        ),
        (sentence("<aspectTerm term='tea' from='5' to='8'/>"), "polarity is missing"),
        (sentence("<aspectTerm term='tea' polarity='positive'/>"), "whole numbers"),
        ("<r><Opinion category='A' polarity='positive'/></r>", "outside any"),
        ("<sentences><sentence>", "not well-formed XML.*line 1"),
        (sentence(""), "has no labels"),
    ],
)
def test_malformed_files_are_refused(read_content, xml, message):
    with pytest.raises(ValueError, match=f"labels.xml.*{message}"):
        read_content(xml, "labels.xml")


def test_entities_are_not_expanded(read_content):
    entities = "".join(f'<!ENTITY e{n + 1} "' + f"&e{n};" * 10 + '">' for n in range(9))
    doctype = f'<!DOCTYPE sentences [<!ENTITY e0 "ha">{entities}]>'
    with pytest.raises(ValueError, match="declares XML entities"):
        read_content(doctype + sentence("", "&e9;"))


def test_sentences_with_no_text_are_left_out(read_content):
    label = "<Opinion target='thé' category='A#B' polarity='positive' from='4' to='7'/>"
    empty = sentence(label, "")
    read = read_content(f"<r>{empty}{sentence(label, 'Bon thé.')}</r>")
    assert [record["text"] for record in read.records] == ["Bon thé."]
    assert +read.notes == {"<sentence> elements with no text, left out": 1}
    with pytest.raises(ValueError, match="every <text> is empty.*downloader"):
        read_content(empty)


@pytest.mark.parametrize("start, end", [(7, 13), (9, 15), (8, 15), (8, 13), (9, 14)])
def test_an_offset_that_is_one_out_is_corrected(read_content, start, end):
    label = f"<Opinion target='servis' polarity='positive' from='{start}' to='{end}'/>"
    read = read_content(sentence(label, "Çok iyi servis"))
    assert read.records[0]["terms"] == [{"start": 8, "end": 14, "polarity": "positive"}]
    assert +read.notes == {"offsets that were one out from their target, corrected": 1}


def test_an_offset_that_could_be_out_either_way_is_refused(read_content):
    label = "<Opinion target='好' polarity='positive' from='1' to='2'/>"
    with pytest.raises(ValueError, match="offsets 1-2 hold '不'"):
        read_content(sentence(label, "好不好"))
