import shutil
from pathlib import Path

import pytest
import spacy
from transformers import AutoModel

from spacy_absa.ready_made import weights


@pytest.fixture(scope="module")
def adapted(make_pipeline, fit, tmp_path_factory):
    nlp = fit(make_pipeline(adapter_rank=4, mixed_precision=False), steps=120)
    nlp.meta |= {"notes": "", "absa_languages": ["en"]}
    folder = tmp_path_factory.mktemp("adapted")
    nlp.to_disk(folder)
    return nlp, spacy.load(folder)


@pytest.fixture
def packed(adapted, tiny_encoder, tmp_path, monkeypatch):
    encoder = Path(shutil.copytree(tiny_encoder, tmp_path / "encoder"))
    monkeypatch.setattr(weights, "fetch_encoder", lambda name, revision: encoder)
    weights.pack(adapted[1], tmp_path / "packed", rank=4)
    return tmp_path / "packed"


def test_merging_and_packing_keep_the_predictions(adapted, packed, records):
    def scores(nlp):
        docs = nlp.pipe(record["text"] for record in records)
        return [x.score for doc in docs for x in doc._.absa_terms + doc._.absa_triples]

    training, saved = adapted
    assert len(scores(training)) > 10
    assert scores(saved) == pytest.approx(scores(training), abs=1e-4)
    assert scores(weights.unpack(packed)) == pytest.approx(scores(training), abs=5e-3)


def test_another_encoder_is_refused(packed):
    encoder = AutoModel.from_pretrained(packed.parent / "encoder")
    encoder.embeddings.word_embeddings.weight.data += 1
    encoder.save_pretrained(packed.parent / "encoder")
    with pytest.raises(ValueError, match="checksum differs"):
        weights.unpack(packed)
