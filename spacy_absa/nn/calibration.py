"""Platt scaling, which turns a network's confidence into a probability."""

import math
from typing import NamedTuple

import torch
from torch.nn import functional

_EPSILON = 1e-6
# Pulls the fit towards no change, so that a handful of cases cannot move it far.
_PRIOR = 2.0


class Calibration(NamedTuple):
    slope: float = 1.0
    shift: float = 0.0

    def __call__(self, raw: float) -> float:
        return _sigmoid(self.slope * _logit(raw) + self.shift)

    def raw(self, probability: float) -> float:
        """The inverse."""
        if probability in (0, 1):
            return probability
        return _sigmoid((_logit(probability) - self.shift) / self.slope)

    @classmethod
    @torch.enable_grad()
    def fit(cls, raw: list[float], is_right: list[bool]) -> "Calibration":
        logits, targets = torch.tensor(raw).logit(_EPSILON), torch.tensor(is_right)
        # The slope's logarithm, so that a surer item always stays the surer one.
        change = torch.zeros(2, requires_grad=True)
        optimizer = torch.optim.LBFGS([change], line_search_fn="strong_wolfe")

        def step() -> torch.Tensor:
            optimizer.zero_grad()
            fitted = change[0].exp() * logits + change[1]
            loss = functional.binary_cross_entropy_with_logits(
                fitted, targets.float(), reduction="sum"
            )
            loss = loss + _PRIOR * change.square().sum()
            loss.backward()
            return loss

        optimizer.step(step)
        log_slope, shift = change.tolist()
        return cls(round(math.exp(log_slope), 4), round(shift, 4))


def _logit(probability: float) -> float:
    probability = min(max(probability, _EPSILON), 1 - _EPSILON)
    return math.log(probability / (1 - probability))


def _sigmoid(logit: float) -> float:
    return (1 + math.tanh(logit / 2)) / 2
