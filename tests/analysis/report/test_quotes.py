from hypothesis import given, settings
from hypothesis import strategies as st

from spacy_absa.analysis.report.quotes import MAX_LENGTH, Quote, excerpt


def pieces(text, marks):
    return list(Quote(1.0, 0, *excerpt(text, (0, len(text)), marks)).pieces())


def test_the_term_lies_on_top_of_its_evidence():
    assert pieces("😀 cold pizza!", [(7, 12, "term"), (2, 12, "evidence")]) == [
        ("😀 ", None),
        ("cold ", "evidence"),
        ("pizza", "term"),
        ("!", None),
    ]


def test_a_long_review_is_cut_between_words():
    text = "before " * 100 + "pizza" + " afterwards" * 100
    (left, _), term, (right, _) = pieces(text, [(700, 705, "term"), (0, 6, "evidence")])
    assert term == ("pizza", "term")
    assert left.startswith("…before ") and right.endswith(" afterwards…")


@settings(derandomize=True, deadline=None)
@given(st.text("a 好😀", max_size=9), st.integers(0, 99), st.integers(0, 99))
def test_the_term_survives_any_cut(filler, before, after):
    text = filler * before + "pizza" + filler * after
    start = len(filler) * before
    found = pieces(text, [(start, start + 5, "term")])
    quote = "".join(piece for piece, _ in found)
    assert ("pizza", "term") in found
    assert quote.strip("…") in text and len(quote) <= MAX_LENGTH + 2
