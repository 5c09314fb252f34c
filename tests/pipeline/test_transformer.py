import copy

import pytest
import spacy
from spacy.training import Example

from spacy_absa.models import listener
from spacy_absa.training.corpus import make_examples

TEXT = "Tasty fish tacos but rude staff."
BOTH = ("absa_term", "absa_triples")


def encoder_weights(nlp):
    transformer = nlp.get_pipe("absa_transformer").model.shims[0].transformer
    return copy.deepcopy(transformer.encoder.layer[0].output.dense.weight.data)


def stock_textcat(upstream):
    tok2vec = {
        "@architectures": "spacy-transformers.TransformerListener.v1",
        "pooling": {"@layers": "reduce_mean.v1"},
        "upstream": upstream,
    }
    model = {"@architectures": "spacy.TextCatCNN.v2", "exclusive_classes": True}
    return {"model": {**model, "tok2vec": tok2vec}}


@pytest.mark.parametrize(
    ("keys", "exclude", "learns"),
    [
        (["terms"], [], True),
        (["triples"], [], True),
        (["terms", "triples"], ["absa_triples"], True),
        ([], [], False),
    ],
)
def test_each_head_alone_trains_the_encoder(
    make_pipeline, records, keys, exclude, learns
):
    nlp = make_pipeline(BOTH)
    optimizer = nlp.initialize(lambda: make_examples(nlp, records))
    optimizer.L2 = 0
    before = encoder_weights(nlp)
    batch = [{key: record[key] for key in ("text", *keys)} for record in records]
    nlp.update(make_examples(nlp, batch), sgd=False, exclude=exclude)
    nlp.get_pipe("absa_transformer").finish_update(optimizer)
    assert encoder_weights(nlp).equal(before) != learns


def test_plain_update_changes_the_encoder_in_the_same_step(make_pipeline, records):
    nlp = make_pipeline(BOTH)
    examples = make_examples(nlp, [*records, {"text": "", "terms": [], "triples": []}])
    nlp.initialize(lambda: examples)
    before = encoder_weights(nlp)
    nlp.update(examples)
    assert not encoder_weights(nlp).equal(before)


def test_heads_train_on_a_frozen_encoder(trained, records):
    before, frozen = encoder_weights(trained), ["absa_transformer"]
    examples = make_examples(trained, records)
    losses = trained.update(examples, exclude=frozen, annotates=frozen)
    assert losses["absa_term"] > 0
    assert encoder_weights(trained).equal(before)


def test_no_encoder_output_stays_with_a_finished_doc(trained):
    doc = trained(TEXT)
    assert doc._.trf_data is None
    assert [post.vectors for post in listener.board.posts[doc].values()] == [None]


def test_vectors_do_not_pile_up_for_a_disabled_head(trained, labels_of, monkeypatch):
    monkeypatch.setattr(listener, "MAX_WAITING_TOKENS", 20)
    docs = list(trained.pipe([TEXT] * 30, batch_size=2, disable=["absa_triples"]))
    posts = [post for doc in docs for post in listener.board.posts[doc].values()]
    assert sum(post.vectors is not None for post in posts) <= 6
    # A head that comes too late has them computed again.
    late = trained.get_pipe("absa_triples")(docs[0])
    assert labels_of(late) == labels_of(trained(TEXT))


def test_a_head_refuses_a_missing_or_foreign_encoder(trained, make_pipeline, fit):
    with pytest.raises(ValueError, match="needs the 'absa_transformer' encoder"):
        trained(TEXT, disable=["absa_transformer"])
    for host in (spacy.blank("en"), fit(make_pipeline(["absa_triples"]), steps=2)):
        host.add_pipe("absa_term", source=trained)
        with pytest.raises(ValueError, match="Source both from the same pipeline"):
            host(TEXT)


def test_sourcing_beside_another_transformer_changes_nothing(
    trained, tiny_encoder, tmp_path
):
    expected = trained(TEXT)._.absa
    host = spacy.blank("en")
    host.add_pipe("transformer", config={"model": {"name": tiny_encoder}})
    textcat = host.add_pipe("textcat", config=stock_textcat("*"))
    for label in "ab":
        textcat.add_label(label)
    host.initialize()
    cats = host(TEXT).cats
    host.add_pipe("absa_transformer", source=trained, before="textcat")
    host.add_pipe("absa_term", source=trained)
    host.to_disk(tmp_path)
    for nlp in (host, spacy.load(tmp_path)):
        doc = nlp(TEXT)
        assert doc._.absa["terms"] == expected["terms"]
        assert doc.cats == pytest.approx(cats)
    assert trained(TEXT)._.absa == expected


def test_replace_listeners_makes_a_head_self_contained(trained, tmp_path):
    expected = trained(TEXT)._.absa["terms"]
    trained.replace_listeners("absa_transformer", "absa_term", ["model.tok2vec"])
    host = spacy.blank("en")
    host.add_pipe("absa_term", source=trained)
    host.to_disk(tmp_path)
    assert spacy.load(tmp_path)(TEXT)._.absa["terms"] == expected


def test_a_stock_component_can_listen_and_train_it(make_pipeline):
    nlp = make_pipeline(())
    nlp.add_pipe("textcat", config=stock_textcat("absa_transformer"))
    examples = [
        Example.from_dict(nlp.make_doc(text), {"cats": {"good": good, "bad": 1 - good}})
        for text, good in [("great pizza", 1), ("cold soup", 0)]
    ]
    nlp.initialize(lambda: examples)
    before = encoder_weights(nlp)
    for _ in range(30):
        nlp.update(examples)
    assert not encoder_weights(nlp).equal(before)
    assert nlp("great pizza").cats["good"] > 0.8 > 0.2 > nlp("cold soup").cats["good"]


def test_a_text_of_only_unknown_symbols_is_no_missing_encoder(trained):
    assert trained("⌘⌘")._.absa_terms == []


def test_a_stock_listeners_zeros_are_refused(tiny_encoder, records):
    nlp = spacy.blank("en")
    nlp.add_pipe("transformer", config={"model": {"name": tiny_encoder}})
    tok2vec = stock_textcat("*")["model"]["tok2vec"]
    nlp.add_pipe("absa_term", config={"model": {"tok2vec": tok2vec}})
    nlp.initialize(lambda: make_examples(nlp, records))
    assert nlp(TEXT)._.absa_terms is not None
    with pytest.raises(ValueError, match="has not run"):
        nlp(TEXT, disable=["transformer"])
