import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from spacy_absa.analysis.report import breakdowns
from spacy_absa.analysis.report.sentences import headlines, plain


def ranking(summary, kind="terms", side="complaints"):
    return [(t.name, t.count(side)) for t in summary.rankings[kind, side]]


def table(parts):
    return [(part.label, part.size, *part.tone.values()) for part in parts]


def reasons(summary, kind, side="complaints", rank=0):
    topic, tally = summary.rankings[kind, side][rank], summary.tally
    return [(tally.phrase(key), n) for key, n in tally.top_reasons(topic, side)]


def test_reviews_are_counted_not_mentions(review, summarise):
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
    assert ranking(summary, "categories") == [("Food quality", 2)]
    for kind in ("terms", "categories"):
        assert reasons(summary, kind) == [("cold", 2), ("soggy", 1)]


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
        ("Cabin crew", "staff", 1),
        ("stewards", "crew", 1),
        ("delayed", "delays", 1),
        ("fee", "feed", 2),
        ("cá", "cà", 2),
        ("bass", "base", 2),
    ],
)
def test_spellings_of_a_term(review, summarise, one, other, topics):
    records = [review(term, f"{term}|||negative") for term in (one, other)]
    assert len(ranking(summarise(records))) == topics


def test_opinions_add_reasons_but_no_counts(review, summarise):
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
        ("categories", ["topics"]),
        ("opinions", ["categories", "terms"]),
    ],
)
def test_a_pipeline_with_one_component(review, summarise, key, kinds):
    full = review("cold pizza", "pizza|cold|food|negative")
    full["categories"] = [*full["triples"], {"entity": "price", "polarity": None}]
    summary = summarise([{"text": full["text"], key: full[key]}])
    names = {"terms": "pizza", "categories": "food", "topics": "food"}
    assert summary.kinds == kinds
    assert all(ranking(summary, kind) == [(names[kind], 1)] for kind in kinds)


def test_a_missing_list_counts_as_empty_when_other_records_have_it(review, summarise):
    cold = review("cold pizza", "pizza|cold|food|negative")
    rude = review("rude staff", "staff|rude|service|negative")
    bare = {"text": rude["text"], "opinions": rude["opinions"]}
    summary = summarise([bare, cold, bare])
    assert ranking(summary) == [("pizza", 1)]
    assert ranking(summary, "categories") == [("food", 1)]


def test_a_text_edited_after_analysis_is_refused(review, summarise):
    record = {**review("cold pizza", "pizza|||negative"), "id": 7}
    record["terms"][0] |= {"text": "pizza", "score": "n/a"}
    assert ranking(summarise([record])) == [("pizza", 1)]
    with pytest.raises(ValueError, match="review 7 has changed"):
        summarise([{**record, "text": "A cold pizza"}])


def test_other_polarities(review, summarise):
    findings = ("a|||NEG", "b|||conflict", "c|||Angry", "d|||question")
    summary = summarise([review("a b c d", *findings)], complaints=["angry"])
    assert ranking(summary) == [("a", 1), ("b", 1), ("c", 1)]
    assert ranking(summary, side="praise") == [("b", 1)]
    assert summary.tally.sides.unknown == {"question"}


def test_groups_and_periods(review, summarise):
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
    assert table(summary.group_parts) == [("North", 3, 2, 1), ("(blank)", 1, 1, 0)]
    assert table(summary.period_parts) == [
        ("Jan 2024", 1, 1, 0),
        ("Feb 2024", 0, 0, 0),
        ("Mar 2024", 1, 0, 1),
    ]
    assert (summary.days.count(None), summary.unreadable_dates) == (2, ["soon"])


def test_small_groups_are_pooled(review, summarise, monkeypatch):
    monkeypatch.setattr(breakdowns, "MAX_GROUPS", 50)
    rows = [review("tea", "tea|||negative", shop=n) for n in [*range(80), 79]]
    summary = summarise(rows, by="shop")
    parts = table(summary.group_parts)
    assert len(parts) == 50
    assert parts[-2:] == [("79", 2, 2, 0), ("31 others", 31, 31, 0)]


def test_groups_are_in_natural_order(review, summarise):
    shops = ["Store 10", None, "store 2", "Depot"]
    summary = summarise([review("tea", shop=shop) for shop in shops], by="shop")
    assert summary.groups.labels == ["Depot", "store 2", "Store 10", "(blank)"]


def test_the_users_topics_lead_as_written(review, summarise):
    record = review("cold pizza", "pizza|cold|PRICE#VALUE|negative")
    record["categories"] = [
        {"entity": "HOT_FOOD & C#", "polarity": "negative"},
        {"entity": "parking", "polarity": None},
    ]
    summary = summarise([record])
    assert summary.kinds == ["topics", "categories", "terms"]
    assert [t.name for t in summary.listed["topics"]] == ["HOT_FOOD & C#", "parking"]
    assert ranking(summary, "categories") == [("Value for money", 1)]
    assert reasons(summary, "topics") == [("cold", 1)]


@pytest.mark.parametrize("name", ["DRINKS#PRICES", "drinks"])
def test_categories_that_repeat_the_triples_are_not_topics(review, summarise, name):
    record = review("dear wine", f"wine|dear|{name}|negative")
    summary = summarise([{**record, "categories": record["triples"]}])
    assert summary.kinds == ["categories", "terms"]


def test_a_topic_takes_only_its_own_opinion(review, summarise):
    text = "Rude stewards and cramped seats."
    record = review(text, "stewards|Rude||negative", "seats|cramped||negative")
    sentence = {"polarity": "negative", "start": 0, "end": len(text)}
    evidence = [
        {"start": 18, "end": 25, "weight": 0.1},
        {"start": 5, "end": 13, "weight": 0.8},
    ]
    record["categories"] = [
        {"entity": "crew", **sentence, "evidence": evidence},
        {"entity": "food", **sentence},
        {"entity": "seat comfort", **sentence},
    ]
    summary = summarise([record])
    found = [reasons(summary, "topics", rank=rank) for rank in range(3)]
    assert found == [[("rude", 1)], [], [("cramped", 1)]]


def test_an_overall_verdict_is_no_cause(review, summarise):
    awful = "|Awful|OVERALL#EXPERIENCE|negative"
    rows = [review("Awful", awful, stars=1) for _ in range(30)]
    rows += [review("Dear", "|Dear|PRICE#VALUE|negative", stars=3) for _ in range(10)]
    rows += [review("Fine", stars=5) for _ in range(60)]
    summary = summarise(rows, rating="stars")
    assert [topic.name for topic in summary.costs] == ["Value for money"]
    assert plain(headlines(summary)[0]) == (
        "The main complaint is about Value for money (10% of reviews)."
    )
    assert summary.whole.net == -40


@pytest.mark.parametrize(
    "counts, leaders",
    [([1, 1], []), ([2, 2, 1], [2, 2]), ([5, 3, 3, 3], [5]), ([2, 2, 2, 2], [])],
)
def test_a_tie_is_never_cut_short(review, summarise, counts, leaders):
    terms = [term for term, count in zip("abcd", counts) for _ in range(count)]
    summary = summarise([review(term, f"{term}|||negative") for term in terms])
    assert [count for _, count in summary.whole.leaders["complaints"]] == leaders


def test_net_sentiment_moves_when_every_review_has_both_sides(review, summarise):
    def row(day, *polarities):
        findings = (f"{term}|||{p}" for term, p in zip("abc", polarities))
        return review("a b c", *findings, day=day)

    rows = [row("2024-01", "negative", "positive", "positive")] * 30
    rows += [row("2024-02", "negative", "negative", "positive")] * 30
    summary = summarise(rows, date="day")
    assert [part.net for part in summary.period_parts] == [100, -100]


def test_a_reason_takes_the_right_side(review, summarise):
    rows = [review("comfortable seat", "seat|comfortable||positive")] * 3
    rows += [review("comfortable seat", "seat|comfortable||negative")]
    rows += [review("seat not very comfortable", "seat|comfortable||negative")]
    summary = summarise(rows)
    assert reasons(summary, "terms") == [("not comfortable", 1)]
    assert reasons(summary, "terms", "praise") == [("comfortable", 3)]


def test_counts_stay_exact_when_a_sample_is_held(planted, summarise):
    records = planted(1000)
    whole, sampled = summarise(records), summarise(records, hold=200)
    assert ranking(sampled, "topics") == ranking(whole, "topics")
    numbers = [review.number for review in sampled.tally.held]
    assert len(set(numbers)) == 200 and 80 < sum(n < 500 for n in numbers) < 120


findings = st.tuples(
    st.sampled_from(["egg", "Egg", "eggs", "tea"]),
    st.sampled_from(["negative", "positive", "neutral"]),
)


@settings(derandomize=True, deadline=None)
@given(st.lists(st.lists(findings, max_size=4), min_size=1, max_size=8))
def test_counts_match_a_plain_recount(review, summarise, rows):
    text = "egg Egg eggs tea"
    records = [review(text, *(f"{t}|||{p}" for t, p in row)) for row in rows]
    blamed = [{t.lower()[:3] for t, p in row if p == "negative"} for row in rows]
    expected = {t: sum(t in row for row in blamed) for t in set().union(*blamed)}
    summary = summarise(records)
    found = ranking(summary) if summary.kinds else []
    assert {name.lower()[:3]: count for name, count in found} == expected
