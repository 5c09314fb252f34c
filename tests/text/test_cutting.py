from spacy_absa.data.corpora import fetch
from spacy_absa.data.labelled.formats import read_labelled
from spacy_absa.languages import blank
from spacy_absa.text.cutting import cut_record, sentence_offsets

NLP = blank("en")


def cut(record):
    return list(cut_record(record, sentence_offsets(NLP(record["text"]))))


def test_a_heading_keeps_its_items():
    parts = cut({"text": "I left. Cons:\n- pay\n- hours\n\nThat is all."})
    assert [p["text"] for p in parts] == [
        "I left.",
        "Cons:\n- pay\n- hours",
        "That is all.",
    ]


def test_a_label_of_the_whole_text_prevents_cutting():
    record = {
        "text": "Late. Cold.",
        "triples": [{"entity": "A", "polarity": "negative"}],
    }
    assert cut(record) == [record]


def test_labels_keep_their_words():
    def words(record):
        spans = record["terms"] + [
            o["opinion"] for o in record["opinions"] if o["opinion"]
        ]
        return [record["text"][span["start"] : span["end"]] for span in spans]

    for review in read_labelled(fetch("everyday/airlines.jsonl")).records:
        assert sorted(w for part in cut(review) for w in words(part)) == sorted(
            words(review)
        )
