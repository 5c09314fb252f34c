import random

import pytest

from spacy_absa.sampling.choice import Scheme, choose
from spacy_absa.sampling.sentences import draw, sentences


def scheme(*topics):
    return Scheme("categories", list(topics), ["negative"], has_terms=False)


def result(number, **mentions):
    categories = [
        {"entity": name, "polarity": "negative" if p > 0.5 else None, "mention": p}
        for name, p in mentions.items()
    ]
    return {"text": str(number), "categories": categories}


def test_common_topics_leave_the_random_choice_alone():
    results = (result(n, food=n % 2) for n in range(1000))
    chosen = choose(results, 20, scheme("food"))
    assert [s.text for s in chosen] == [str(n) for n in range(20)]
    assert next(results)["text"] == "20"


def test_a_topic_that_is_never_found_gets_the_closest_sentences():
    results = [result(n, refunds=n / 1000) for n in range(100)]
    chosen = choose(results, 4, scheme("refunds"))
    assert [s.text for s in chosen] == ["0", "1", "98", "99"]
    assert [s.verdicts for s in chosen[1:3]] == [[], [("refunds", None)]]


@pytest.mark.parametrize("seed", range(20))
def test_every_topic_is_covered_within_the_size(seed):
    rng = random.Random(seed)
    shares = {f"t{n}": rng.random() ** 6 for n in range(rng.randint(1, 12))}
    results = [
        result(n, **{name: float(rng.random() < p) for name, p in shares.items()})
        for n in range(200)
    ]
    size = rng.randint(len(shares), 60)
    chosen = choose(results, size, scheme(*shares))
    assert len({s.text for s in chosen}) == len(chosen) == size
    assert {name for s in chosen for name, _ in s.verdicts} == set(shares)
    found = {c["entity"] for r in results for c in r["categories"] if c["polarity"]}
    assert {name for s in chosen for name in s.mentioned} == found


def test_a_draw_depends_on_the_seed_and_not_on_order_or_repeats():
    texts = [f"Text {n}" for n in range(300)]
    drawn = draw(texts, 30, seed=1)
    assert len(set(drawn)) == 30
    assert (
        draw([*reversed(texts), "", *(f"text  {t[5:]}!" for t in texts)], 30, 1)
        == drawn
    )
    assert len(set(drawn) & set(draw(texts, 30, seed=2))) < 15
    assert not set(drawn) & set(draw(texts, 300, seed=1, exclude=drawn))


def test_sentences_keep_their_heading_and_lose_their_line_breaks(trained):
    reviews = ["Cons:\n- Noise\n- The coffee", "It was\x0b fine. Really\nso.", "?"]
    assert list(sentences(trained, reviews)) == [
        "Cons: Noise",
        "Cons: The coffee",
        "It was fine.",
        "Really so.",
    ]
