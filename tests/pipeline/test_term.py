import pytest
import spacy

from spacy_absa.training.corpus import make_examples

TEXT = "Tasty fish tacos but rude staff."


def judging(path, key):
    config = {"components.absa_term.candidates_key": key}
    return spacy.load(path, config=config, enable=["absa_transformer", "absa_term"])


def test_terms_have_offsets_scores_and_evidence(trained):
    first, second = trained(f"  {TEXT}")._.absa_terms
    assert (first.span.start_char, first.span.text) == (8, "fish tacos")
    assert (first.polarity, second.polarity) == ("positive", "negative")
    assert 0.9 < first.score <= 1
    assert {span.text for span, _ in first.evidence} <= {"Tasty", "rude", "staff"}
    assert 0 < sum(weight for _, weight in first.evidence) <= 1.001


@pytest.mark.parametrize(
    ("key", "ruler"), [("ents", "entity_ruler"), ("ruler", "span_ruler")]
)
def test_judges_only_the_candidates(trained_path, labels_of, key, ruler):
    nlp = judging(trained_path, key)
    nlp.add_pipe(ruler, first=True).add_patterns([{"label": "X", "pattern": "staff"}])
    assert labels_of(nlp(TEXT))["terms"] == {("staff", "negative")}
    assert nlp("The soup was cold.")._.absa_terms == []


def test_a_missing_span_group_is_an_error(trained_path):
    with pytest.raises(ValueError, match=r"doc.spans\['typo'\], which is not set"):
        judging(trained_path, "typo")(TEXT)


def test_a_head_trained_only_on_candidates_refuses_to_find_terms(
    make_pipeline, records, tmp_path
):
    nlp = make_pipeline(["absa_term"])
    nlp.get_pipe("absa_term").candidates_key = "ents"
    examples = make_examples(nlp, records)
    nlp.initialize(lambda: examples)
    nlp.update(examples)
    nlp.to_disk(tmp_path)
    assert judging(tmp_path, "ents")(TEXT)._.absa_terms == []
    finder = judging(tmp_path, None)
    with pytest.raises(ValueError, match="has not learnt to find terms"):
        finder(TEXT)
    finder.update(make_examples(finder, records))
    assert "terms" in finder(TEXT)._.absa


def test_queries_are_judged_besides_what_is_found(trained):
    doc = trained.make_doc(TEXT)
    doc._.absa = {
        "queries": {"terms": [{"start": 7, "end": 9}, {"start": 26, "end": 31}]}
    }
    terms = trained(doc)._.absa["terms"]
    assert [(t["start"], t["end"], "queried" in t) for t in terms] == [
        (6, 16, False),
        (7, 9, True),
        (26, 31, False),
    ]


@pytest.mark.parametrize(("start", "end"), [(90, 95), (26, 95), (-3, 4), (7, 7)])
def test_a_query_outside_the_text_is_an_error(trained, start, end):
    doc = trained.make_doc(TEXT)
    doc._.absa = {"queries": {"terms": [{"start": start, "end": end}]}}
    with pytest.raises(ValueError, match=f"offsets {start}-{end}"):
        trained(doc)
