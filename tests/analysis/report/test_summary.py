import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from spacy_absa.analysis.report.sides import Sides
from spacy_absa.analysis.report.summary import (
    MAX_GROUPS,
    Summary,
    best_quotes,
    top_reasons,
    topic_name,
)
from spacy_absa.analysis.report.tally import Tally


def summarise(records, by=None, date=None, complaints=()):
    return Summary(Tally(records, Sides(complaints, ()), by, date), None)


def ranking(summary, kind="terms", side="complaints"):
    topics = summary.rankings[kind, side]
    return [(topic_name(t), len(t.stances[side].reviews)) for t in topics]


def table(summary, breakdown):
    parts = breakdown.parts(summary.tally.reviews)
    return [(part.label, part.size, *part.counts.values()) for part in parts]


def test_reviews_are_counted_not_mentions(review):
    cold, soggy = (
        "Pizza|cold|FOOD#QUALITY|negative",
        "pizzas|soggy|FOOD#QUALITY|negative",
    )
    summary = summarise(
        [
            review("Pizza cold, pizzas soggy", cold, soggy),
            review("Cold pizza", "pizza|Cold|FOOD#QUALITY|negative"),
            review(
                "Good pizza, rude staff", "pizza|Good||positive", "staff|||negative"
            ),
            review("We had pizza", "pizza|||neutral"),
        ]
    )
    assert ranking(summary) == [("pizza", 2), ("staff", 1)]
    assert ranking(summary, side="praise") == [("pizza", 1)]
    assert ranking(summary, "categories") == [("Food: quality", 2)]
    for kind in ("terms", "categories"):
        first = summary.rankings[kind, "complaints"][0]
        assert top_reasons(first, "complaints", 3) == [("cold", 2), ("soggy", 1)]
        assert len(best_quotes(first, "complaints")) == 2


@pytest.mark.parametrize(
    "one, other, topics",
    [
        ("cookie", "Cookies", 1),
        ("pasta", "pastas", 1),
        ("olives", "olive", 1),
        ("wine glass", "Wine  glasses", 1),
        ("mouse", "mice", 1),
        ("sandwiches", "sandwich", 1),
        ("knife", "knives", 1),
        ("phở", "Pho\u031b\u0309", 1),
        ("ＷｉＦｉ", "wifi", 1),
        ("cá", "cà", 2),
        ("bass", "base", 2),
    ],
)
def test_spellings_of_a_term(review, one, other, topics):
    records = [review(term, f"{term}|||negative") for term in (one, other)]
    assert len(ranking(summarise(records))) == topics


def test_opinions_add_reasons_but_no_counts(review):
    record = review(
        "cold pizza, rude staff", "pizza|cold||negative", "staff|rude||negative"
    )
    del record["terms"][1]
    assert ranking(summarise([record])) == [("pizza", 1)]


@pytest.mark.parametrize(
    "key, kinds",
    [
        ("terms", ["terms"]),
        ("triples", ["categories"]),
        ("categories", ["categories"]),
        ("opinions", ["categories", "terms"]),
    ],
)
def test_a_pipeline_with_one_component(review, key, kinds):
    full = review("cold pizza", "pizza|cold|food|negative")
    full["categories"] = [*full["triples"], {"entity": "price", "polarity": None}]
    summary = summarise([{"text": full["text"], key: full[key]}])
    names = {"terms": "pizza", "categories": "food"}
    assert summary.kinds == kinds
    assert all(ranking(summary, kind) == [(names[kind], 1)] for kind in kinds)


def test_a_missing_list_counts_as_empty_when_other_records_have_it(review):
    cold = review("cold pizza", "pizza|cold|food|negative")
    rude = review("rude staff", "staff|rude|service|negative")
    bare = {"text": rude["text"], "opinions": rude["opinions"]}
    summary = summarise([bare, cold, bare])
    assert ranking(summary) == [("pizza", 1)]
    assert ranking(summary, "categories") == [("food", 1)]
    assert summary.tally.reviews["complaints"] == {1}


def test_a_text_edited_after_analysis_is_refused(review):
    record = {**review("cold pizza", "pizza|||negative"), "id": 7}
    record["terms"][0] |= {"text": "pizza", "score": "n/a"}
    assert ranking(summarise([record])) == [("pizza", 1)]
    with pytest.raises(ValueError, match="review 7 has changed"):
        summarise([{**record, "text": "A cold pizza"}])


def test_other_polarities(review):
    findings = ("a|||NEG", "b|||conflict", "c|||Angry", "d|||question")
    summary = summarise([review("a b c d", *findings)], complaints=["angry"])
    assert ranking(summary) == [("a", 1), ("b", 1), ("c", 1)]
    assert ranking(summary, side="praise") == [("b", 1)]
    assert summary.tally.sides.unknown == {"question"}


def test_groups_and_periods(review):
    def row(polarity, shop, day):
        return review("tea", f"tea|||{polarity}", **{" Shop": shop, "DAY ": day})

    rows = [
        row("negative", "North", "2024-01-01"),
        row("positive", " north ", "2024-03-01"),
        row("negative", "North", None),
        row("negative", None, "soon"),
        {"id": 5, "error": "too long"},
    ]
    summary = summarise(rows, by="shop", date="day")
    assert table(summary, summary.groups) == [("North", 3, 2, 1), ("(blank)", 1, 1, 0)]
    assert table(summary, summary.periods) == [
        ("Jan 2024", 1, 1, 0),
        ("Feb 2024", 0, 0, 0),
        ("Mar 2024", 1, 0, 1),
    ]
    assert (summary.undated, summary.unreadable) == (2, ["soon"])


def test_small_groups_are_pooled(review):
    rows = [review("tea", "tea|||negative", shop=n) for n in [*range(80), 79]]
    summary = summarise(rows, by="shop")
    parts = table(summary, summary.groups)
    assert len(parts) == MAX_GROUPS
    assert parts[-2:] == [("79", 2, 2, 0), ("31 others", 31, 31, 0)]


def test_quotes_come_from_every_group_and_do_not_repeat(review):
    rows = [
        review(f"tea {n // 2}", "tea|||negative", score=n / 100, shop="big")
        for n in range(20, 40)
    ]
    rows.append(review("weak tea", "tea|||negative", score=0.01, shop="small"))
    [tea] = summarise(rows, by="shop").rankings["terms", "complaints"]
    quotes = [quote.text for quote in best_quotes(tea, "complaints")]
    assert quotes == ["tea 19", "weak tea", "tea 18", "tea 17", "tea 16"]


findings = st.tuples(
    st.sampled_from(["egg", "Egg", "eggs", "tea"]),
    st.sampled_from(["negative", "positive", "neutral"]),
)


@settings(
    derandomize=True,
    deadline=None,
    suppress_health_check=[HealthCheck.function_scoped_fixture],
)
@given(st.lists(st.lists(findings, max_size=4), min_size=1, max_size=8))
def test_counts_match_a_plain_recount(review, rows):
    text = "egg Egg eggs tea"
    records = [review(text, *(f"{t}|||{p}" for t, p in row)) for row in rows]
    blamed = [{t.lower()[:3] for t, p in row if p == "negative"} for row in rows]
    expected = {t: sum(t in row for row in blamed) for t in set().union(*blamed)}
    summary = summarise(records)
    found = ranking(summary) if summary.kinds else []
    assert {name.lower()[:3]: count for name, count in found} == expected
