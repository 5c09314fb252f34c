import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st

from spacy_absa.data.splits import split_off_dev, text_key


def test_a_tenth_is_split_off_by_review_whatever_the_order():
    records = [{"text": f"Sentence {n}", "review": str(n // 5)} for n in range(200)]
    train, dev = split_off_dev(records)
    assert (len(train), len(dev)) == (180, 20)
    assert not {r["review"] for r in train} & {r["review"] for r in dev}
    assert split_off_dev(records[::-1])[1] == dev[::-1]


def test_training_keeps_an_example_of_every_label():
    rare = [
        {"text": f"Rare {n}", "triples": [{"entity": f"E{n}", "polarity": "positive"}]}
        for n in range(45)
    ]
    plain = [{"text": f"Plain {n}", "triples": []} for n in range(5)]
    assert split_off_dev(rare + plain) == (rare, plain)


@settings(derandomize=True, deadline=None)
@given(
    st.lists(
        st.fixed_dictionaries(
            {"text": st.text("aAb !", min_size=1, max_size=4)},
            optional={"review": st.sampled_from("123456")},
        ),
        max_size=40,
    )
)
def test_no_text_is_lost_or_on_both_sides(records):
    assume(len(set(map(text_key, records))) > 1)
    train, dev = split_off_dev(records)
    assert train and dev
    assert sorted(map(id, train + dev)) == sorted(map(id, records))
    assert not set(map(text_key, train)) & set(map(text_key, dev))


def test_one_text_cannot_be_split():
    with pytest.raises(ValueError, match="Label more texts"):
        split_off_dev([{"text": "Good."}, {"text": "good"}])
