"""Encoders as they are published, with each kind of tokenizer and weights file."""

import io
import shutil

import numpy
import pytest
import sentencepiece
import spacy
import torch
from tokenizers import ByteLevelBPETokenizer
from tokenizers.processors import BertProcessing
from transformers import AutoConfig, AutoModel, AutoTokenizer, PreTrainedTokenizerFast

TEXT = "the soup was cold but the waiter was kind"


def save_weights(folder, model_type, **settings):
    torch.manual_seed(0)
    config = AutoConfig.for_model(
        model_type,
        vocab_size=400,
        hidden_size=32,
        num_hidden_layers=2,
        num_attention_heads=2,
        intermediate_size=32,
        **settings,
    )
    AutoModel.from_config(config).save_pretrained(folder)


def train_bpe(texts, markers):
    tokenizer = ByteLevelBPETokenizer()
    tokenizer.train_from_iterator(texts, 300, 1, False, markers)
    return tokenizer


def train_sentencepiece(texts, path, **settings):
    model = io.BytesIO()
    sentencepiece.SentencePieceTrainer.train(
        sentence_iterator=iter(texts),
        model_writer=model,
        vocab_size=60,
        hard_vocab_limit=False,
        minloglevel=2,
        **settings,
    )
    path.write_bytes(model.getvalue())


def roberta(folder, texts):
    train_bpe(texts, ["<s>", "<pad>", "</s>", "<unk>", "<mask>"]).save_model(
        str(folder)
    )
    save_weights(folder, "roberta")


def modernbert(folder, texts):
    bpe = train_bpe(texts, ["[PAD]", "[CLS]", "[SEP]"])
    bpe.post_processor = BertProcessing(("[SEP]", 2), ("[CLS]", 1))
    bpe.save(str(folder / "tokenizer.json"))
    PreTrainedTokenizerFast(
        tokenizer_file=str(folder / "tokenizer.json"), pad_token="[PAD]"
    ).save_pretrained(folder)
    markers = {"pad": 0, "bos": 1, "cls": 1, "eos": 2, "sep": 2}
    save_weights(
        folder, "modernbert", **{f"{k}_token_id": i for k, i in markers.items()}
    )


def xlm_roberta(folder, texts):
    train_sentencepiece(texts, folder / "sentencepiece.bpe.model")
    save_weights(folder, "xlm-roberta")


def deberta(folder, texts):
    markers = {"pad": "[PAD]", "bos": "[CLS]", "eos": "[SEP]", "unk": "[UNK]"}
    ids = {f"{name}_id": i for i, name in enumerate(markers)}
    pieces = {f"{name}_piece": piece for name, piece in markers.items()}
    train_sentencepiece(texts, folder / "spm.model", **ids, **pieces)
    save_weights(folder, "deberta-v2")


KINDS = roberta, modernbert, xlm_roberta, deberta


@pytest.mark.parametrize("save", KINDS)
def test_each_kind_reads_learns_and_reloads(
    save, make_pipeline, fit, records, tmp_path
):
    save(tmp_path, [record["text"].lower() for record in records])
    nlp = make_pipeline((), name=str(tmp_path), mixed_precision=False)
    nlp.initialize()
    (vectors,) = nlp.get_pipe("absa_transformer").predict([nlp.make_doc(TEXT)])

    # Each word is spelt as it is inside a sentence, the first too.
    tokenizer = AutoTokenizer.from_pretrained(tmp_path)
    words = [tokenizer.encode(f" {w}", add_special_tokens=False) for w in TEXT.split()]
    first, last = tokenizer.encode("")
    ids = torch.tensor([[first, *(i for word in words for i in word), last]])
    assert tokenizer.unk_token_id not in ids[0].tolist()
    with torch.no_grad():
        hidden = AutoModel.from_pretrained(tmp_path)(ids).last_hidden_state[0, 1:-1]
    # Tokenizers disagree on whose a piece is that is only a space.
    plain = [i for i, word in enumerate(words) if tokenizer.decode(word[:1]).strip()]
    expected = torch.stack([own.mean(0) for own in hidden.split(list(map(len, words)))])
    assert len(plain) > 3
    numpy.testing.assert_allclose(vectors[plain], expected[plain], atol=1e-4)

    nlp = fit(make_pipeline(["absa_term"], name=str(tmp_path)), records[:2], steps=40)
    nlp.to_disk(tmp_path / "saved")
    (term,) = spacy.load(tmp_path / "saved")("The soup was cold.")._.absa_terms
    assert (term.span.text, term.polarity) == ("soup", "negative")


@pytest.mark.parametrize("model_type", ["bert", "roberta", "xlm-roberta", "mpnet"])
def test_a_folder_with_no_tokenizer_is_refused(model_type, make_pipeline, tmp_path):
    save_weights(tmp_path, model_type)
    with pytest.raises(ValueError, match="has no tokenizer files"):
        make_pipeline((), name=str(tmp_path)).initialize()


def test_transposed_weights_in_a_bin_file_are_saved(
    tiny_encoder, make_pipeline, tmp_path
):
    folder = shutil.copytree(tiny_encoder, tmp_path / "encoder")
    weights = AutoModel.from_pretrained(tiny_encoder).state_dict()
    views = {k: w.T.contiguous().T if w.ndim == 2 else w for k, w in weights.items()}
    torch.save(views, folder / "pytorch_model.bin")
    (folder / "model.safetensors").unlink()
    nlp = make_pipeline((), name=str(folder))
    nlp.initialize()
    nlp.to_disk(tmp_path / "saved")
    shim = spacy.load(tmp_path / "saved").get_pipe("absa_transformer").model.shims[0]
    torch.testing.assert_close(shim.transformer.state_dict(), weights)


def test_a_change_of_mode_fetches_no_kernel(make_pipeline, trained, monkeypatch):
    fresh = make_pipeline(())
    fresh.initialize()
    fetches = []
    monkeypatch.setattr(
        "transformers.modeling_utils.kernelize", lambda *a, **k: fetches.append(a)
    )
    for nlp in (fresh, trained):
        nlp.get_pipe("absa_transformer").model.shims[0].transformer.train().eval()
    assert not fetches
