"""Adapts a transformer to the CPU, which does some of its steps badly."""

import os
from functools import cache
from typing import Any

import torch
from torch import Tensor, nn
from torch.nn import functional
from transformers import AttentionInterface, AttentionMaskInterface
from transformers.masking_utils import eager_mask

ATTENTION = "spacy_absa_cpu"
# Other architectures may add to attention what `_attention` does not know of.
_PLAIN_ATTENTION = ("bert", "roberta", "xlm-roberta")
_MIN_STOCK = 1 << 20


def fast_dropout(x: Tensor, p: float) -> Tensor:
    """Reads the mask from a random place in a stock of them. PyTorch draws a number
    for every element, on one thread, and spends up to a third of a step on it."""
    if not (x.is_cpu and 0 < p < 1):
        return functional.dropout(x, p)
    stock = _mask_stock(p, x.dtype, max(_MIN_STOCK, 2 << x.numel().bit_length()))
    start = int(torch.randint(len(stock) - x.numel(), ()))
    return x * stock[start : start + x.numel()].view(x.shape)


@cache
def _mask_stock(p: float, dtype: torch.dtype, size: int) -> Tensor:
    # Its own generator keeps a seeded run from depending on what is in the cache.
    draws = torch.rand(size, generator=torch.Generator())
    return (draws >= p).to(dtype) / (1 - p)


class FastDropout(nn.Dropout):
    def forward(self, input: Tensor) -> Tensor:
        return fast_dropout(input, self.p) if self.training else input


def attend(
    query: Tensor,
    key: Tensor,
    value: Tensor,
    bias: Tensor | None,
    scaling: float,
    dropout: float = 0.0,
) -> Tensor:
    """[b, heads, t, w] -> [b, t, heads, w]. The fused kernel has a fixed cost that
    sentences are too short to repay."""
    scores = (query * scaling) @ key.mT  # [b, heads, t, t]
    if bias is not None:
        scores += bias
    # A bf16 softmax is vectorised 32 wide, and slow on whatever is left over.
    if scores.dtype == torch.bfloat16 and 16 <= scores.shape[-1] < 128:
        scores = scores.float()
    weights = scores.softmax(-1).to(value.dtype)
    if dropout:
        weights = fast_dropout(weights, dropout)
    return (weights @ value).transpose(1, 2).contiguous()


def _attention(
    module: nn.Module, *tensors: Any, scaling: float, dropout: float = 0.0, **_: Any
) -> tuple[Tensor, None]:
    query, key, value, mask = tensors
    return attend(query, key, value, mask, scaling, dropout), None


AttentionInterface.register(ATTENTION, _attention)
AttentionMaskInterface.register(ATTENTION, eager_mask)


def adapt_to_cpu(transformer: Any) -> None:
    # oneDNN and PyTorch each keep compiled code for 1,024 shapes, which over a long
    # stream of texts adds up to 600 MB. They read these before their first use.
    for variable in ("ONEDNN_PRIMITIVE_CACHE_CAPACITY", "LRU_CACHE_CAPACITY"):
        os.environ.setdefault(variable, "96")
    if transformer.config.model_type in _PLAIN_ATTENTION:
        transformer.set_attn_implementation(ATTENTION)
    for name, layer in list(transformer.named_modules()):
        if type(layer) is nn.Dropout:
            transformer.set_submodule(name, FastDropout(layer.p).train(layer.training))
