import pytest
import spacy

from spacy_absa.records import category_fields


def test_mixed_and_opinion_free_sentences(trained):
    mixed = "The bread was stale but the cake was superb."
    triples = trained(f"We came on a Monday. {mixed}")._.absa_triples
    assert {(t.entity, t.attribute, t.polarity, t.span.text) for t in triples} == {
        ("FOOD", "QUALITY", "positive", mixed),
        ("FOOD", "QUALITY", "negative", mixed),
    }


@pytest.mark.parametrize("decoder", ["policy", "threshold"])
def test_the_threshold_trades_precision_for_recall(trained_path, records, decoder):
    def count(threshold):
        settings = {"threshold": threshold, "decoder": decoder}
        nlp = spacy.load(
            trained_path, config={"components": {"absa_triples": settings}}
        )
        return sum(len(nlp(record["text"])._.absa_triples) for record in records)

    assert count(0.0) > count(0.4) > count(1.0)
    with pytest.raises(ValueError, match="between 0 and 1"):
        count(40.0)


def test_flat_categories_with_sentence_offsets(make_pipeline, fit):
    triples = [
        {**category_fields("food"), "polarity": "bad", "start": 0, "end": 10},
        {**category_fields("service"), "polarity": "good", "start": 20, "end": 32},
    ]
    text = "Cold soup. We came. Kind waiter."
    nlp = fit(make_pipeline(["absa_triples"]), [{"text": text, "triples": triples}], 80)
    found = [
        (t.span.text, t.category, t.attribute, t.polarity)
        for t in nlp(text)._.absa_triples
    ]
    assert found == [
        ("Cold soup.", "food", None, "bad"),
        ("Kind waiter.", "service", None, "good"),
    ]
    assert set(nlp.get_pipe("absa_triples").metrics) == {"td_loss", "episode_reward"}
