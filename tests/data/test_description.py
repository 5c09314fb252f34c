from spacy_absa.data.datasets import Dataset
from spacy_absa.data.description import describe


def record(text, end, polarity):
    return {"text": text, "terms": [{"start": 0, "end": end, "polarity": polarity}]}


def test_describe():
    train = [record(f"Tea {n}", 3, "positive") for n in range(5)]
    train += [record("Teapots", 3, "postive"), record("Soup", 4, "conflict")]
    splits = {"train": train, "dev": [record("TEA 1!", 3, "positive")]}
    dataset = Dataset(
        "tea", "en", "sentence", ("absa_term",), "MIT.", splits, ("Fixed",)
    )
    assert describe(dataset).splitlines() == [
        "tea: language en, unit sentence, for absa_term",
        "",
        "              train      dev",
        "texts             7        1",
        "terms             7        1",
        "  positive        5        1",
        "  postive         1        0",
        "  conflict        1        0",
        "",
        "Worth a look:",
        "- Labels with fewer than 5 training examples: postive (1).",
        "- `conflict` labels: 1. Such a term counts for finding terms, but not for "
        "polarity.",
        "- Spans that start or end inside a token: 1, such as 'Tea' in 'Teapots'. "
        "If there are",
        "  many, check --lang.",
        "- Texts in dev that are in train too, which flatters its scores: 1, such as "
        "'TEA 1!'.",
        "",
        "Changed in reading:",
        "- Fixed",
        "",
        "Terms of use:",
        "- MIT.",
    ]


def test_thousands_of_topics_take_a_screen():
    def about(n):
        found = {"entity": f"topic {n}", "attribute": None, "polarity": "positive"}
        absent = {"entity": "refunds", "attribute": None, "polarity": None}
        return {"text": f"Text {n}", "categories": [found, absent]}

    splits = {"train": [about(n) for n in range(3000)]}
    text = describe(Dataset("x", "en", "sentence", ("absa_categories",), "", splits))
    assert len(text.splitlines()) < 70
    assert "  and 2,961 more    2,960" in text
    assert "examples: refunds (0), topic 0 (1)" in text
