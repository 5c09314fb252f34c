import numpy
import pytest
import torch
from hypothesis import given, settings
from hypothesis import strategies as st
from transformers import AutoModel, AutoTokenizer

from spacy_absa.models import shims
from spacy_absa.models.batch import Batch
from spacy_absa.models.wordpieces import _windows
from spacy_absa.text.segmenter import keep_whole


@pytest.fixture
def encode(make_pipeline):
    def encode(*texts, **settings):
        nlp = make_pipeline((), **{"mixed_precision": False, **settings})
        nlp.initialize()
        docs = [nlp.make_doc(text) for text in texts]
        return nlp.get_pipe("absa_transformer").predict(docs)

    return encode


def test_a_token_is_the_mean_of_its_pieces(encode, tiny_encoder):
    inputs = AutoTokenizer.from_pretrained(tiny_encoder)(
        "the xyz was", return_tensors="pt"
    )
    with torch.no_grad():
        hidden = AutoModel.from_pretrained(tiny_encoder)(**inputs).last_hidden_state[0]
    expected = torch.stack([hidden[1], hidden[2:5].mean(0), hidden[5]])
    vectors, *_ = encode("the xyz was", "", "a much longer neighbour in the batch")
    numpy.testing.assert_allclose(vectors, expected, atol=1e-5)
    (cls,) = encode("the xyz was", pooling="cls")
    numpy.testing.assert_allclose(cls, hidden[0].expand(3, -1), atol=1e-5)


@pytest.mark.parametrize(
    "text",
    [
        "the cafe\u0301 wasn’t",
        "THE CAFÉ Wasn't",
        "the&nbsp;<b>café</b> wasn't",
        "the\u200b café\n  wasn't",
    ],
)
def test_spellings_of_one_text_get_the_same_vectors(encode, text):
    plain, other = encode("the café wasn't", text)
    numpy.testing.assert_allclose(other[other.any(1)], plain, atol=1e-5)


def test_markers_in_a_text_are_ordinary_text(make_pipeline):
    nlp = make_pipeline(())
    nlp.initialize()
    splitter = nlp.get_pipe("absa_transformer").model.shims[0].splitter
    batch = Batch([nlp.make_doc("a [SEP] b[MASK] [CLS]")], keep_whole)
    pieces = splitter.split(batch, window=50, lowercase=False)
    assert splitter.tokenizer.decode(pieces.ids) == "a ( sep ) b ( mask ) ( cls )"


def test_no_token_is_cut_off_from_a_long_run(encode):
    (vectors,) = encode("xyz " * 2000)
    assert vectors.any(1).all()


@settings(derandomize=True, deadline=None)
@given(st.lists(st.integers(0, 300)), st.integers(1, 64))
def test_windows_keep_every_piece_once(counts, size):
    windows = list(_windows(counts, size))
    assert [i for w in windows for i in range(*w.kept)] == list(range(sum(counts)))
    for (start, end), kept in windows:
        assert start <= kept[0] < kept[1] <= end <= start + size


def test_bfloat16_agrees_with_float32_and_needs_the_hardware(encode, monkeypatch):
    text = "the pizza was great but the soup was cold"
    (exact,) = encode(text)
    monkeypatch.setattr(shims, "has_bfloat16", lambda device: True)
    (half,) = encode(text, mixed_precision=True)
    assert 0 < abs(half - exact).mean() < 0.01 * abs(exact).mean()
    monkeypatch.setattr(shims, "has_bfloat16", lambda device: False)
    numpy.testing.assert_array_equal(encode(text, mixed_precision=True)[0], exact)


def test_a_missing_encoder_is_named(make_pipeline, tmp_path):
    with pytest.raises(OSError, match="nowhere.*folder"):
        make_pipeline((), name=str(tmp_path / "nowhere")).initialize()
