import torch
from torch import Tensor, nn


class FastDropout(nn.Dropout):
    """Cuts each random number into four. On a CPU, PyTorch draws one for every
    element, on one thread, and spends a tenth of a training step on it."""

    def forward(self, input: Tensor) -> Tensor:
        if not (self.training and input.is_cpu and 0 < self.p < 1):
            return super().forward(input) if self.training else input
        bits = torch.empty(input.numel() // 4 + 1, dtype=torch.int64)
        draws = bits.random_(-(2**63), None).view(torch.int16)[: input.numel()]
        kept = draws.view(input.shape) >= round((self.p - 0.5) * 2**16)
        return input * kept / (1 - self.p)


def use_fast_dropout(module: nn.Module) -> None:
    for name, layer in list(module.named_modules()):
        if type(layer) is nn.Dropout:
            module.set_submodule(name, FastDropout(layer.p).train(layer.training))
