import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from spacy_absa.analysis.report.reasons import read_reason, reason_key


@pytest.mark.parametrize(
    "text, phrase",
    [
        ("The seat was [not] very comfortable at all", "not comfortable"),
        ("The seat wasn’t very [comfortable]", "wasn't comfortable"),
        ("It was not cheap but [comfortable]", "comfortable"),
        ("No, it was [comfortable]", "comfortable"),
        ("Not only [rude] but slow", "rude"),
        ("There is [no] training.", "no training"),
        ("A [lack of] support", "lack of support"),
        ("It is [easy to] use", "easy"),
        ("[A really great] seat", "great"),
        ("Seats [1/5]", "1/5"),
        ("服务[很慢]", "很慢"),
        ("Was it clean? It was [not]. Sad.", None),
        ("I went [to] town", None),
        ("A [10]% discount", None),
    ],
)
def test_a_reason_is_a_whole_phrase(text, phrase):
    span = text.index("["), text.index("]") - 1
    reason = read_reason(text.replace("[", "").replace("]", ""), span)
    assert (reason and reason.phrase) == phrase


def test_forms_of_a_phrase_count_together():
    assert reason_key("delayed") == reason_key("Delays") == reason_key("delay")
    assert reason_key("wasn't working") == reason_key("did not work")
    assert reason_key("not working") != reason_key("working")


words = st.lists(st.sampled_from(["not", "very", "good", "of", ",", "好", "no", "İ"]))


@settings(derandomize=True, deadline=None)
@given(words, words, words)
def test_a_reason_covers_its_opinion_words(before, opinion, after):
    left, middle, right = (" ".join(part) for part in (before, opinion, after))
    text, start = f"{left} {middle} {right}", len(left) + 1
    if reason := read_reason(text, (start, start + len(middle))):
        assert (
            0 <= reason.start <= start <= start + len(middle) <= reason.end <= len(text)
        )
        assert reason.phrase.split()[-1] not in ("of", "very")
