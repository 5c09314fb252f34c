"""The heads' architectures: any tok2vec layer, followed by a network from `nn`."""

from collections.abc import Callable
from functools import partial
from typing import Any

import torch
from spacy.util import registry
from thinc.api import Model, torch2xp, xp2torch
from torch.nn import functional

from ..nn.categories import CategoryNetwork
from ..nn.dqn import DQN, Reward
from ..nn.imitation import Consultation, Imitation, beliefs, imitation_loss
from ..nn.linker import Linker
from ..nn.network import Labels, Network
from ..nn.reasoner import Attention
from ..nn.term import TermNetwork
from ..nn.topics import TopicNetwork
from .batch import Batch, tensor
from .encoder import segmenter_of, split_by_doc
from .listener import Listener
from .shims import NetworkShim

# Takes a batch with the network's task or, in training, its lesson. Returns the
# prediction or, in training, the metrics to log.
Head = Model[tuple[Batch, Any], Any]


@registry.architectures("spacy-absa.Reasoner.v1")
def build_reasoner(
    tok2vec: Model,
    width: int = 64,
    layers: int = 2,
    attention: Attention = "both",
    intra_rows: int = 32,
    skip: bool = True,
    proximity: float = 0.05,
    dropout: float = 0.2,
    polarity_weight: float = 1.0,
) -> Model:
    """A tagger that finds terms, and AS-Reasoner to judge them."""
    if layers < 1 and not skip:
        raise ValueError("With no layers, only `skip = true` can judge a term.")
    return _head(
        tok2vec,
        TermNetwork,
        width=width,
        layers=layers,
        attention=attention,
        intra_rows=intra_rows,
        skip=skip,
        proximity=proximity,
        polarity_weight=polarity_weight,
        dropout=dropout,
    )


@registry.architectures("spacy-absa.CategoryReasoner.v1")
def build_category_reasoner(
    tok2vec: Model,
    width: int = 64,
    layers: int = 2,
    attention: Attention = "both",
    intra_rows: int = 32,
    dropout: float = 0.1,
) -> Model:
    """AS-Reasoner with a category's name as the aspect."""
    if layers < 1:
        raise ValueError("The category reasoner needs at least one layer.")
    return _head(
        tok2vec,
        CategoryNetwork,
        width=width,
        layers=layers,
        attention=attention,
        intra_rows=intra_rows,
        dropout=dropout,
    )


@registry.architectures("spacy-absa.TopicReasoner.v1")
def build_topic_reasoner(
    tok2vec: Model,
    width: int = 64,
    layers: int = 2,
    attention: Attention = "both",
    intra_rows: int = 32,
    dropout: float = 0.1,
) -> Model:
    """AS-Reasoner with any name, as the encoder reads it, as the aspect."""
    if layers < 1:
        raise ValueError("The topic reasoner needs at least one layer.")
    return _head(
        tok2vec,
        TopicNetwork,
        width=width,
        layers=layers,
        attention=attention,
        intra_rows=intra_rows,
        dropout=dropout,
    )


@registry.architectures("spacy-absa.DQN.v1")
def build_dqn(
    tok2vec: Model,
    width: int = 128,
    reward: Reward = "annealed",
    anneal_steps: int = 1000,
    supervised_weight: float = 1.0,
    dropout: float = 0.1,
    blur: float = 1.0,
) -> Model:
    """A deep Q-network over entity, attribute and polarity."""
    return _head(
        tok2vec,
        DQN,
        width=width,
        reward=reward,
        anneal_steps=anneal_steps,
        supervised_weight=supervised_weight,
        blur=blur,
        dropout=dropout,
    )


@registry.architectures("spacy-absa.Linker.v1")
def build_linker(tok2vec: Model, width: int = 192, dropout: float = 0.1) -> Model:
    """Taggers for terms and opinion words, and a classifier of their pairs."""
    return _head(tok2vec, Linker, width=width, dropout=dropout)


def _head(tok2vec: Model, network: Callable[..., Network], **settings: Any) -> Head:
    return Model(
        "absa_head",
        _forward,
        init=_init,
        layers=[tok2vec],
        refs={"tok2vec": tok2vec},
        shims=[NetworkShim(partial(network, **settings))],
    )


def _listens(tok2vec: Model) -> bool:
    return any(hasattr(node, "upstream_name") for node in tok2vec.walk())


def _init(model: Head, X: Any, Y: Labels) -> None:
    """`X` are some sample Docs, and `Y` the labels."""
    tok2vec = model.get_ref("tok2vec")
    for node in tok2vec.walk():
        if hasattr(node, "upstream_name") and not node.has_dim("nO"):
            raise ValueError(
                f"This component listens to {node.upstream_name!r}. Add that encoder "
                "to the pipeline, before the component."
            )
    tok2vec.initialize(X=X)
    width = tok2vec.maybe_get_dim("nO") if "nO" in tok2vec.dim_names else None
    shim: Any = model.shims[0]
    shim.build(width or tok2vec.predict(X)[0].shape[1], Y)


def _forward(model: Head, X: tuple[Batch, Any], is_train: bool) -> tuple[Any, Callable]:
    batch, task = X
    shim: Any = model.shims[0]
    tok2vec = model.get_ref("tok2vec")
    listens = _listens(tok2vec)
    # Any other tok2vec is given one segment at a time, as our encoder reads them.
    docs = batch.docs if listens or segmenter_of(tok2vec) else batch.segment_docs()
    arrays, backprop_arrays = tok2vec(docs, is_train)
    arrays = [array for array in arrays if len(array)]
    joined = arrays[0] if len(arrays) == 1 else model.ops.xp.concatenate(arrays)
    # spaCy's own listeners give zeros when their encoder has not run. Ours raises its
    # own error, and its zeros are real: a text of symbols that the encoder lacks.
    if listens and not isinstance(tok2vec, Listener) and not joined.any():
        raise ValueError(
            "The encoder that this component listens to has not run. Add or enable "
            "it, before the component."
        )
    vectors = xp2torch(joined, requires_grad=is_train)
    with torch.set_grad_enabled(is_train):
        tokens = vectors
        if len(vectors) > len(batch.words):
            tokens = vectors[tensor(batch.token_indices)]
        # Encoders differ in scale; the networks' settings should not have to.
        tokens = functional.layer_norm(tokens, tokens.shape[1:])
        network = shim.network(is_train)
        if isinstance(task, Consultation):
            return beliefs(network, tokens, task.lesson), lambda _: []
        if not is_train:
            return network.predict(tokens, task), lambda _: []
        if isinstance(task, Imitation):
            loss, metrics = imitation_loss(network, tokens, task)
        else:
            loss, metrics = network.loss(tokens, task)
        loss = loss / len(batch.docs)

    def backprop(_: Any) -> list:
        if loss.requires_grad:
            loss.backward()
        # Even with nothing to learn: a stock encoder waits for its last listener.
        gradient = torch.zeros_like(vectors) if vectors.grad is None else vectors.grad
        return backprop_arrays(split_by_doc(torch2xp(gradient, ops=model.ops), docs))

    return {"loss": loss.item(), **metrics}, backprop
