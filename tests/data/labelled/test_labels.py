import random
import re

import pytest

from spacy_absa.data.labelled.labels import find_span, make_span, whole_words


def test_whole_words_agree_with_a_plain_pattern():
    rng = random.Random(0)
    for _ in range(500):
        text = "".join(rng.choices(["a", "ab", "B", " ", ", ", "_"], k=12))
        words = rng.choice(["a", "ab", "a b", "a a", "b, a"])
        pattern = r"\s+".join(words.split())
        found = re.finditer(rf"(?<!\w){pattern}(?!\w)", text, re.IGNORECASE)
        assert whole_words(text, words) == [match.span() for match in found]


def test_a_term_compiles_nothing_but_its_own_words(monkeypatch):
    compiled, compile_ = [], re.compile
    monkeypatch.setattr(
        re, "compile", lambda *args: compiled.append(args[0]) or compile_(*args)
    )
    assert find_span("The price of rice", "rice") == {"start": 13, "end": 17}
    assert compiled == ["rice"]


def test_turkish_capitals_match_their_small_letters():
    assert make_span("İçki pahalı", 0, 4, "içki") == {"start": 0, "end": 4}


@pytest.mark.parametrize(
    "name, content, places",
    [
        ("a.jsonl", '{"text": "A", "terms": 1}\n{"text"\n{"terms": [1]}', "line [123]"),
        ("a.txt", "A####[['x','a','pos','x']]\nB\nC####[1]", "line [123]"),
        ("a.txt", "#1\nA\n{x}\n#2\n#3\nC\n{y}", "review at line [145]"),
        ("a.txt", "$T$ a\ntea\n$T$ b\ntea\n5\n$T$ c\ntea\n7", "example at line [136]"),
        (
            "a.xml",
            "<r>" + 3 * "<sentence><text>A</text><Opinion/></sentence>" + "</r>",
            "sentence [123]",
        ),
    ],
)
def test_every_format_lists_all_its_bad_rows(read_content, name, content, places):
    with pytest.raises(ValueError) as caught:
        read_content(content, name)
    assert len(set(re.findall(places, str(caught.value)))) == 3


def test_an_endless_list_of_bad_rows_is_cut_short(read_content):
    with pytest.raises(ValueError) as caught:
        read_content("text,term,polarity\n" + "Tea,pie,pos\n" * 1200, "a.csv")
    *listed, rest = str(caught.value).splitlines()
    assert (len(listed), rest) == (1000, "and 200 more.")
