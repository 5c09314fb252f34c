"""BERT-like encoders for prediction on x86, with their weights laid out for oneDNN.

`nn.Linear` lays out bf16 weights on every call, and in fp32 it uses MKL, which on AMD
processors is half as fast. On one sentence, transformers' own wrappers take as long
as the arithmetic.
"""

from typing import Any

import torch
from torch import Tensor, nn
from torch.nn import functional

from .cpu import attend

_MODEL_TYPES = ("bert", "roberta", "xlm-roberta", "mpnet")


def can_pack(transformer: Any) -> bool:
    config = transformer.config
    return (
        config.model_type in _MODEL_TYPES
        and config.hidden_act == "gelu"
        and torch.backends.mkldnn.is_available()
        and torch.cpu.get_capabilities().get("avx2", False)
    )


class PackedEncoder:
    """A snapshot of an encoder's layers. The embeddings are shared with it."""

    @torch.no_grad()
    def __init__(self, transformer: Any, dtype: torch.dtype) -> None:
        self.transformer = transformer.eval()
        self.dtype = dtype
        n_heads = transformer.config.num_attention_heads
        self.layers = [_Layer(x, n_heads, dtype) for x in transformer.encoder.layer]

    @torch.no_grad()
    def __call__(self, ids: Tensor, mask: Tensor) -> Tensor:
        """[b, t] -> [b, t, width]"""
        x = self.transformer.embeddings(input_ids=ids).to(self.dtype)
        bias = torch.where(mask, 0.0, -torch.inf)[:, None, None]  # [b, 1, 1, t]
        if self.transformer.config.model_type == "mpnet":
            bias = bias + self.transformer.encoder.compute_position_bias(x[:1])
        bias = bias.to(self.dtype)
        for layer in self.layers:
            x = layer(x, bias)
        return x


class _Layer:
    def __init__(self, layer: Any, n_heads: int, dtype: torch.dtype) -> None:
        def pack(*linears: nn.Linear) -> tuple[Tensor, Tensor]:
            weight = torch.cat([linear.weight for linear in linears]).to(dtype)
            bias = torch.cat([linear.bias for linear in linears]).to(dtype)
            return torch.ops.mkldnn._reorder_linear_weight(weight, None), bias

        def norm(norm: nn.LayerNorm) -> tuple[Any, ...]:
            weights = norm.weight.to(dtype), norm.bias.to(dtype)
            return norm.normalized_shape, *weights, norm.eps

        if hasattr(layer.attention, "attn"):  # MPNet's names
            own = layer.attention.attn
            inputs, output = (own.q, own.k, own.v), own.o
            self.first_norm = norm(layer.attention.LayerNorm)
        else:
            own = layer.attention.self
            inputs, output = (
                (own.query, own.key, own.value),
                layer.attention.output.dense,
            )
            self.first_norm = norm(layer.attention.output.LayerNorm)
        self.n_heads = n_heads
        self.into_attention, self.out_of_attention = pack(*inputs), pack(output)
        self.widen, self.narrow = (
            pack(layer.intermediate.dense),
            pack(layer.output.dense),
        )
        self.last_norm = norm(layer.output.LayerNorm)

    def __call__(self, x: Tensor, bias: Tensor) -> Tensor:
        linear = torch.ops.mkldnn._linear_pointwise
        joined = linear.default(x, *self.into_attention, "none", [], "")
        # Each [b, heads, t, head width].
        q, k, v = joined.unflatten(2, (3, self.n_heads, -1)).permute(2, 0, 3, 1, 4)
        read = attend(q, k, v, bias, q.shape[-1] ** -0.5).flatten(2)
        x = linear.binary(read, x, *self.out_of_attention, "add")
        x = functional.layer_norm(x, *self.first_norm)
        wide = linear.default(x, *self.widen, "gelu", [], "none")
        x = linear.binary(wide, x, *self.narrow, "add")
        return functional.layer_norm(x, *self.last_norm)
