import math
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import NamedTuple

import torch
from spacy.util import registry
from thinc.api import Optimizer
from torch import nn

WARMUP = 0.08


class Rates(NamedTuple):
    """An encoder's learning rate, and the factor on it for each lower layer."""

    rate: float
    layer_decay: float


# By the most parameters in its layers: MiniLM, then base-sized ones, then large ones.
# The rate that suits a small encoder wrecks a larger one.
RATES_BY_SIZE = {
    30e6: Rates(0.0002, 0.85),
    200e6: Rates(0.00005, 0.9),
    math.inf: Rates(0.00002, 0.95),
}
ADAPTER_RATES = Rates(0.0006, 1.0)


@registry.optimizers("spacy-absa.AdamW.v1")
def build_optimizer(
    total_steps: int | str,
    learn_rate: float = 0.001,
    encoder_learn_rate: float | None = None,
    layer_decay: float | None = 1.0,
    L2: float = 0.01,
    grad_clip: float = 1.0,
) -> Optimizer:
    """AdamW whose rates warm up and then fall to zero at `total_steps`. For the
    encoder's settings, None takes those that suit its size.

    `nlp.create_optimizer` leaves `${training.max_steps}` as it stands. It serves the
    user's own loop, whose length is unknown, so then the rates are constant.
    """
    rate: float | Iterator[float] = learn_rate
    if isinstance(total_steps, int):
        rate = _warm_up_and_decay(learn_rate, total_steps)
    elif not total_steps.startswith("${"):
        raise ValueError(f"total_steps must be a whole number; got {total_steps!r}.")
    return FusedAdamW(
        rate,
        peak_rate=learn_rate,
        encoder_rate=encoder_learn_rate,
        layer_decay=layer_decay,
        L2=L2,
        grad_clip=grad_clip,
    )


def _warm_up_and_decay(rate: float, total_steps: int) -> Iterator[float]:
    if total_steps < 1:
        raise ValueError("The learning rate schedule needs training.max_steps above 0.")
    warmup = max(1.0, WARMUP * total_steps)
    for step in range(1, total_steps + 1):
        yield rate * min(
            step / warmup, (total_steps + 1 - step) / (total_steps + 1 - warmup)
        )


class FusedAdamW(Optimizer):
    """Updates a whole PyTorch module in one call, which is several times as fast as
    Thinc's tensor by tensor. Thinc's own layers are updated as usual."""

    def __init__(
        self,
        learn_rate: float | Iterator[float],
        *,
        peak_rate: float,
        encoder_rate: float | None,
        layer_decay: float | None,
        L2: float,
        grad_clip: float,
    ) -> None:
        super().__init__(learn_rate, L2=L2, grad_clip=grad_clip, use_averages=False)  # type: ignore[arg-type]
        self.peak_rate = peak_rate
        self.encoder_rate = encoder_rate
        self.layer_decay = layer_decay
        self._optimizers: dict[nn.Module, torch.optim.AdamW] = {}

    def step_module(self, module: nn.Module, *, pretrained: bool) -> None:
        if module not in self._optimizers:
            groups = self._parameter_groups(module, pretrained)
            self._optimizers[module] = torch.optim.AdamW(groups, fused=True)
        optimizer = self._optimizers[module]
        for group in optimizer.param_groups:
            group["lr"] = self.learn_rate * group["share"]
        if self.grad_clip:
            parameters = [
                p for group in optimizer.param_groups for p in group["params"]
            ]
            nn.utils.clip_grad_norm_(parameters, self.grad_clip)
        optimizer.step()
        optimizer.zero_grad(set_to_none=False)

    def _parameter_groups(self, module: nn.Module, pretrained: bool) -> list[dict]:
        """Biases and norms do not decay, and an encoder's lower layers learn slower."""
        parameters = dict(module.named_parameters())
        shares = self._encoder_shares(parameters) if pretrained else {}
        groups = defaultdict(list)
        for name, parameter in parameters.items():
            decay = self.L2 if parameter.ndim > 1 else 0.0
            groups[shares.get(name, 1.0), decay].append(parameter)
        return [
            {"params": members, "share": share, "weight_decay": decay}
            for (share, decay), members in groups.items()
        ]

    def _encoder_shares(self, parameters: dict[str, nn.Parameter]) -> dict[str, float]:
        """Each parameter's rate, as a share of the heads'."""
        depths = _depths(parameters)
        size = sum(p.numel() for name, p in parameters.items() if depths[name])
        rate, layer_decay = next(x for most, x in RATES_BY_SIZE.items() if size <= most)
        if any(".lora_" in name for name in parameters):
            rate, layer_decay = ADAPTER_RATES
        if self.encoder_rate is not None:
            rate = self.encoder_rate
        if self.layer_decay is not None:
            layer_decay = self.layer_decay
        top = max(depths.values())
        return {
            name: rate / self.peak_rate * layer_decay ** (top - depth)
            for name, depth in depths.items()
        }


def _depths(names: Iterable[str]) -> dict[str, int]:
    """0 for the embeddings, and 1 for "encoder.layer.0.…" and so on. What follows the
    layers, such as ModernBERT's final norm, belongs with the last."""
    depths, depth = {}, 0
    for name in names:
        if match := re.search(r"\.(\d+)\.", name):
            depth = int(match[1]) + 1
        depths[name] = 0 if "embeddings." in name else depth
    return depths
