import spacy

from spacy_absa.training.calibration import best_threshold, calibrate
from spacy_absa.training.corpus import make_examples

FLIPPED = {"positive": "negative", "negative": "positive"}


def test_the_threshold_parts_right_from_wrong():
    assert (
        0.25
        < best_threshold([0.2, 0.25, 0.3, 0.8], [False, False, True, True], 2)
        <= 0.3
    )


def test_scores_follow_how_often_the_dev_set_agrees(trained, records, tmp_path):
    wrong = [
        {**r, "terms": [t | {"polarity": FLIPPED[t["polarity"]]} for t in r["terms"]]}
        for r in records
    ]
    calibrate(trained, make_examples(trained, (records + wrong) * 10))
    trained.to_disk(tmp_path)
    doc = spacy.load(tmp_path)("The pizza was great.")
    assert 0.4 < doc._.absa_terms[0].score < 0.65
    assert doc._.absa_triples[0].score > 0.9


def test_a_threshold_that_was_set_wins_over_the_fitted_one(trained, records, tmp_path):
    calibrate(trained, make_examples(trained, records * 20))
    trained.to_disk(tmp_path)
    head = spacy.load(tmp_path).get_pipe("absa_triples")
    assert head.threshold == head.cfg["threshold"]
    config = {"components.absa_triples.threshold": 0.97}
    assert (
        spacy.load(tmp_path, config=config).get_pipe("absa_triples").threshold == 0.97
    )


def test_a_handful_of_labels_leaves_a_fitted_head_alone(trained, records):
    calibrate(trained, make_examples(trained, records * 20))
    head = trained.get_pipe("absa_term")
    fitted = dict(head.cfg)
    records[0]["terms"][0]["polarity"] = "negative"
    calibrate(trained, make_examples(trained, records))
    assert head.cfg == fitted
