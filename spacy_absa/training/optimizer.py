import re
from collections import defaultdict
from collections.abc import Iterator

import torch
from spacy.util import registry
from thinc.api import Optimizer
from torch import nn

WARMUP = 0.08


@registry.optimizers("spacy-absa.AdamW.v1")
def build_optimizer(
    total_steps: int,
    learn_rate: float = 0.001,
    encoder_learn_rate: float = 0.0001,
    layer_decay: float = 1.0,
    L2: float = 0.01,
    grad_clip: float = 1.0,
) -> Optimizer:
    """AdamW whose rates warm up and then fall to zero at `total_steps`."""
    return FusedAdamW(
        _warm_up_and_decay(learn_rate, total_steps),
        encoder_share=encoder_learn_rate / learn_rate,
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
        learn_rate: Iterator[float],
        *,
        encoder_share: float,
        layer_decay: float,
        L2: float,
        grad_clip: float,
    ) -> None:
        super().__init__(learn_rate, L2=L2, grad_clip=grad_clip, use_averages=False)  # type: ignore[arg-type]
        self.encoder_share = encoder_share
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
        top = max(map(_depth, parameters))
        groups = defaultdict(list)
        for name, parameter in parameters.items():
            share = self.encoder_share * self.layer_decay ** (top - _depth(name))
            decay = self.L2 if parameter.ndim > 1 else 0.0
            groups[share if pretrained else 1.0, decay].append(parameter)
        return [
            {"params": members, "share": share, "weight_decay": decay}
            for (share, decay), members in groups.items()
        ]


def _depth(parameter_name: str) -> int:
    """1 for "encoder.layer.0.…" and so on; 0 for the embeddings."""
    match = re.search(r"\.(\d+)\.", parameter_name)
    return int(match[1]) + 1 if match else 0
