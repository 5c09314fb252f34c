"""A transformer as a tok2vec layer that works on a whole batch at a time."""

from collections.abc import Callable
from itertools import accumulate, pairwise
from typing import Any, Literal

import numpy
import torch
from spacy.tokens import Doc
from spacy.util import registry
from thinc.api import Model, get_torch_default_device, torch2xp, xp2torch
from thinc.shims import Shim
from torch import Tensor

from ..nn.ranges import length_groups, padded_length, pool
from ..text.segmenter import Segmenter
from .batch import Batch
from .devices import on_device_of
from .shims import EncoderShim
from .wordpieces import Wordpieces

Vectors = list[Any]  # one [tokens, width] array for each Doc
Encoder = Model[list[Doc], Vectors]

# A CPU gains nothing from more wordpieces at once, and pays for their padding.
CPU_BATCH_ITEMS = 512
GPU_BATCH_ITEMS = 16_384


@registry.architectures("spacy-absa.Transformer.v1")
def build_transformer(
    name: str,
    segmenter: Segmenter,
    window: int = 126,
    max_batch_items: int | None = None,
    lowercase: bool = True,
    pooling: Literal["mean", "cls"] = "mean",
    mixed_precision: bool = True,
    freeze_embeddings: bool = True,
    adapter_rank: int | None = None,
) -> Model:
    """A Hugging Face encoder, by hub name or folder. See docs/components.md."""
    return wrap_encoder(
        EncoderShim(mixed_precision, freeze_embeddings, adapter_rank),
        name=name,
        segmenter=segmenter,
        window=window,
        max_batch_items=max_batch_items,
        lowercase=lowercase,
        pooling=pooling,
    )


def wrap_encoder(shim: Shim, **settings: Any) -> Encoder:
    """`shim` has a `splitter` and an `encode` method, as `EncoderShim` does."""
    # Saved attributes would silently override the config, so settings are not attrs.
    shim.settings = settings  # type: ignore[attr-defined]
    return Model(
        "absa_encoder",
        _forward,
        init=_init,
        shims=[shim],
        dims={"nO": None},
        attrs={"revision": None},
    )


def segmenter_of(layer: Model) -> Segmenter | None:
    """None unless the layer is one of these encoders."""
    shims: list[Any] = layer.shims
    return shims[0].settings["segmenter"] if layer.name == "absa_encoder" else None


def split_by_doc(array: Any, docs: list[Doc]) -> Vectors:
    bounds = accumulate(map(len, docs), initial=0)
    return [array[start:end] for start, end in pairwise(bounds)]


def _init(model: Encoder, X: Any = None, Y: Any = None) -> None:
    shim: Any = model.shims[0]
    if shim.splitter is None:
        with on_device_of(model):
            shim.load_pretrained(shim.settings["name"])
        model.set_dim("nO", shim.transformer.config.hidden_size)
        model.attrs["revision"] = shim.settings["name"]


def _forward(
    model: Encoder, docs: list[Doc], is_train: bool
) -> tuple[Vectors, Callable[[Vectors], list[Doc]]]:
    shim: Any = model.shims[0]
    if shim.splitter is None:
        raise ValueError(
            "The encoder has no weights yet. Load a trained pipeline with "
            "spacy.load(), or call nlp.initialize() and train this one."
        )
    settings = shim.settings
    batch = Batch(docs, settings["segmenter"])
    pieces = shim.splitter.split(batch, settings["window"], settings["lowercase"])
    with on_device_of(model), torch.set_grad_enabled(is_train):
        by_piece = _encode(shim, pieces, model.get_dim("nO"), is_train)
        ranges = torch.from_numpy(pieces.token_pieces).to(by_piece.device)
        vectors = pool(by_piece, ranges, "mean")
        array = torch2xp(vectors.detach(), ops=model.ops)

    def backprop(d_vectors: Vectors) -> list[Doc]:
        if vectors.requires_grad:
            with on_device_of(model):
                vectors.backward(xp2torch(model.ops.xp.concatenate(d_vectors)))
        return []

    return split_by_doc(array, docs), backprop


def _encode(shim: Any, pieces: Wordpieces, width: int, is_train: bool) -> Tensor:
    """Run the windows in groups of similar length: one vector for each piece."""
    device = get_torch_default_device()
    windows = numpy.array(pieces.windows).reshape(-1, 4)
    lengths = (windows[:, 1] - windows[:, 0] + 2).tolist()
    # The last row takes the markers, the padding and what windows do not keep.
    by_piece = torch.empty(len(pieces.ids) + 1, width, device=device)
    max_items = shim.settings["max_batch_items"] or (
        CPU_BATCH_ITEMS if device.type == "cpu" else GPU_BATCH_ITEMS
    )
    for group in length_groups(lengths, max_items):
        start, end, kept_start, kept_end = windows[group].T[..., None]
        length = padded_length(len(group), lengths[group[-1]])
        length = min(length, shim.settings["window"] + 2)
        source = start + numpy.arange(-1, length - 1)  # [b, t]
        ids = pieces.ids.take(source, mode="clip")
        ids[source >= end] = shim.splitter.last_id
        ids[:, 0] = shim.splitter.first_id
        kept = (kept_start <= source) & (source < kept_end)
        inputs = (torch.from_numpy(x).to(device) for x in (ids, source <= end))
        hidden = shim.encode(*inputs, is_train)
        if shim.settings["pooling"] == "cls":
            hidden = hidden[:, :1].expand_as(hidden)
        rows = torch.from_numpy(numpy.where(kept, source, len(pieces.ids))).to(device)
        by_piece.index_copy_(0, rows.flatten(), hidden.flatten(0, 1).float())
    return by_piece
