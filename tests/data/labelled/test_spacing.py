from spacy_absa.data.labelled.spacing import join_punctuation


def test_tokenised_english_is_joined_and_keeps_its_terms(in_words):
    text = """It 's $ 9 .50 , but the "tv " ( a 4 -inch set ) doesn 't work ."""
    start = text.index("4 -inch")
    term = {"start": start, "end": start + 11, "polarity": "negative"}
    record = join_punctuation({"text": text, "terms": [term]})
    assert record["text"] == """It's $9.50, but the "tv" (a 4-inch set) doesn't work."""
    assert in_words(record, "terms") == [("4-inch set", "negative")]
