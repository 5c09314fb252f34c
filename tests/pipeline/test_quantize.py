import numpy
import pytest
import spacy

from spacy_absa.pipeline.quantize import quantize
from spacy_absa.training.corpus import make_examples

pytest.importorskip("onnxruntime")


def test_int8_pipeline_agrees_with_its_source(
    trained_path, records, labels_of, tmp_path
):
    texts = [record["text"] for record in records]
    source, nlp = spacy.load(trained_path), spacy.load(trained_path)
    quantize(nlp)
    nlp.to_disk(tmp_path)
    nlp = spacy.load(tmp_path)
    expected = [labels_of(doc) for doc in source.pipe(texts)]
    assert [labels_of(doc) for doc in nlp.pipe(texts)] == expected
    assert [labels_of(doc) for doc in nlp.pipe(texts, n_process=2)] == expected

    docs = [nlp.make_doc(text) for text in texts]
    exact, batched = (
        x.get_pipe("absa_transformer").predict(docs) for x in (source, nlp)
    )
    (alone,) = nlp.get_pipe("absa_transformer").predict(docs[:1])
    assert abs(batched[0] - exact[0]).mean() < 0.02 * abs(exact[0]).mean()
    numpy.testing.assert_allclose(alone, batched[0], atol=1e-4)

    with pytest.raises(ValueError, match="cannot be trained"):
        nlp.update(make_examples(nlp, records))
    with pytest.raises(ValueError, match="unoptimised"):
        quantize(nlp)
