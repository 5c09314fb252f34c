from hypothesis import given, settings
from hypothesis import strategies as st

from spacy_absa.analysis.report.findings import Finding
from spacy_absa.analysis.report.quotes import MAX_LENGTH, choose_quotes, excerpt


def about_pizza(text):
    start = text.index("pizza")
    return excerpt(text, Finding("pizza", "praise", None, ((start, start + 5),), ()))


def quotes_of(summary, limit):
    stance = summary.ranking("complaints")[0], "complaints"
    return choose_quotes(summary.tally, [stance], limit)[stance]


def test_a_quote_is_its_sentence():
    text = "We came at 7.30. " * 30 + "😀 The pizza cost 9.50! We left."
    assert about_pizza(text) == [
        ("😀 The ", None),
        ("pizza", "term"),
        (" cost 9.50!", None),
    ]


def test_a_long_sentence_is_cut_at_its_end_only():
    *_, (rest, _), dots = about_pizza("The pizza" + " afterwards" * 100)
    assert rest.endswith(" afterwards") and dots == ("…", None)
    assert about_pizza("before " * 100 + "pizza") is None


def test_only_the_findings_own_words_are_marked(review, summarise):
    record = review(
        "Cold pizza, rude staff", "pizza|Cold||negative", "staff|rude||negative"
    )
    record["terms"][0]["evidence"] = [{"start": 12, "end": 16, "weight": 0.9}]
    [quote] = quotes_of(summarise([record]), 2)
    marked = [piece for piece in quote.pieces if piece[1]]
    assert marked == [("Cold", "reason"), ("pizza", "term")]


def test_quotes_show_the_top_reasons_and_not_the_surest(review, summarise):
    rows = [
        review(f"{reason} tea {n}", f"tea|{reason}||negative", score=score)
        for reason, count, score in (("odd", 2, 1), ("weak", 9, 0.4), ("cold", 5, 0.3))
        for n in range(count)
    ]
    quotes = quotes_of(summarise(rows), 2)
    assert [quote.text.split()[0] for quote in quotes] == ["weak", "cold"]


@settings(derandomize=True, deadline=None)
@given(st.text("a 好。.\n😀", max_size=9), st.integers(0, 99), st.integers(0, 99))
def test_a_quote_holds_its_term_and_starts_a_sentence(filler, before, after):
    text = filler * before + "pizza" + filler * after
    if (pieces := about_pizza(text)) is None:
        assert text.index("pizza") + 5 > MAX_LENGTH
        return
    quote = "".join(words for words, _ in pieces).removesuffix("…")
    assert ("pizza", "term") in pieces and len(quote) <= MAX_LENGTH
    earlier = text[: text.index(quote)]
    assert not earlier or earlier.rstrip(" ")[-1] in "。.\n"
