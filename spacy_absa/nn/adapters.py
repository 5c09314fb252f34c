"""Low-rank adapters: a small change to each linear layer of an encoder."""

import copy
from typing import Any

import torch
from torch import Tensor, nn


def add_adapters(transformer: Any, rank: int) -> Any:
    """Freeze the encoder and adapt it in place. Returns peft's wrapper around it."""
    try:
        from peft import LoraConfig, get_peft_model
    except ImportError:
        raise ValueError(
            "Training adapters needs the `adapters` extra of spacy-absa: "
            "pip install peft."
        ) from None
    layers = list(_linear_layers(transformer))
    config = LoraConfig(r=rank, lora_alpha=2 * rank, target_modules=layers)
    # Adapters are too small to overfit much, and dropout is slow on a CPU.
    for layer in transformer.modules():
        if isinstance(layer, nn.Dropout):
            layer.p = 0.0
    return get_peft_model(transformer, config)


def merged(adapted: Any) -> nn.Module:
    """A plain copy of what `add_adapters` returned."""
    return copy.deepcopy(adapted).merge_and_unload()


@torch.no_grad()
def extract_adapters(base: nn.Module, tuned: nn.Module, rank: int) -> dict[str, Tensor]:
    """Factors whose product is the change to each layer, if that has such a rank."""
    factors = {}
    for name, layer in _linear_layers(base).items():
        change = tuned.get_parameter(f"{name}.weight") - layer.weight
        u, s, v = torch.svd_lowrank(change, rank + 8)
        factors[f"{name}.up"] = (u * s.sqrt())[:, :rank]
        factors[f"{name}.down"] = (v * s.sqrt())[:, :rank].T
    return factors


@torch.no_grad()
def apply_adapters(base: nn.Module, factors: dict[str, Tensor]) -> None:
    for name, layer in _linear_layers(base).items():
        up, down = (factors[f"{name}.{x}"].to(layer.weight) for x in ("up", "down"))
        layer.weight.addmm_(up, down)


def _linear_layers(transformer: nn.Module) -> dict[str, nn.Linear]:
    """All but the pooler's, which is never used."""
    return {
        name: layer
        for name, layer in transformer.named_modules()
        if isinstance(layer, nn.Linear) and not name.startswith("pooler")
    }
