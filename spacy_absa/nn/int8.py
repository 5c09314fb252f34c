"""Exports an encoder to ONNX with int8 weights.

ONNX Runtime's own dynamic quantisation has one scale for a batch's activations. A
text's result then depends on its neighbours, and one token's outliers blur all the
others. Here each token has its own scale.
"""

import copy

import torch
from torch import Tensor, nn
from torch.onnx.ops import symbolic

OPSET = 21
_LARGEST = 127
_ZERO_POINT = 128


def _quantize_rows(weight: Tensor) -> tuple[Tensor, Tensor]:
    scales = weight.detach().abs().amax(1).clamp(min=1e-12) / _LARGEST
    return (weight.detach() / scales[:, None]).round().to(torch.int8), scales


class Int8Embedding(nn.Module):
    def __init__(self, embedding: nn.Embedding) -> None:
        super().__init__()
        self.weight, self.scales = map(nn.Buffer, _quantize_rows(embedding.weight))

    def forward(self, ids: Tensor) -> Tensor:
        rows = nn.functional.embedding(ids, self.weight).float()
        return rows * nn.functional.embedding(ids, self.scales[:, None])


class Int8Linear(nn.Module):
    """For export only: `symbolic` names an ONNX operator and computes nothing."""

    def __init__(self, linear: nn.Linear) -> None:
        super().__init__()
        weight, scales = _quantize_rows(linear.weight)
        self.weight, self.scales = nn.Buffer(weight.T.contiguous()), nn.Buffer(scales)
        self.bias = linear.bias

    def forward(self, x: Tensor) -> Tensor:
        rows = x.flatten(0, -2)
        scales = rows.amax(1).maximum(-rows.amin(1)) / _LARGEST + 1e-12
        zero_points = torch.full_like(scales, _ZERO_POINT, dtype=torch.uint8)
        quantized = symbolic(
            "QuantizeLinear",
            (rows, scales, zero_points),
            {"axis": 0},
            dtype=torch.uint8,
            shape=rows.shape,
        )
        one, zero_point = (
            torch.tensor(1.0),
            torch.tensor(_ZERO_POINT, dtype=torch.uint8),
        )
        product = symbolic(
            "com.microsoft::MatMulIntegerToFloat",
            (quantized, self.weight, one, self.scales, zero_point),
            dtype=torch.float32,
            shape=(rows.shape[0], len(self.scales)),
            version=1,
        )
        y = (product * scales[:, None]).unflatten(0, x.shape[:-1])
        return y if self.bias is None else y + self.bias


class _HiddenStates(nn.Module):
    def __init__(self, transformer: nn.Module) -> None:
        super().__init__()
        self.transformer = transformer

    def forward(self, ids: Tensor, mask: Tensor) -> Tensor:
        return self.transformer(ids, mask).last_hidden_state


def export_int8(transformer: nn.Module) -> bytes:
    """A Hugging Face encoder as a graph from `ids` and `mask` to hidden states."""
    model = _HiddenStates(copy.deepcopy(transformer)).cpu().eval()
    words = model.transformer.get_input_embeddings()  # type: ignore[operator]
    for name, layer in list(model.named_modules()):
        if isinstance(layer, nn.Linear):
            model.set_submodule(name, Int8Linear(layer))
        elif layer is words:
            model.set_submodule(name, Int8Embedding(words))
    ids = torch.ones(3, 5, dtype=torch.long)
    any_size = dict.fromkeys((0, 1), torch.export.Dim.DYNAMIC)
    program = torch.onnx.export(
        model,
        (ids, ids.bool()),
        dynamic_shapes=(any_size, any_size),
        opset_version=OPSET,
        verbose=False,
    )
    assert program is not None
    for node in program.model.graph.all_nodes():
        node.metadata_props.clear()  # stack traces, which give away local paths
    return program.model_proto.SerializeToString()
