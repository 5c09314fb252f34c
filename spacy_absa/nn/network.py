from typing import Any

from torch import Tensor, nn

Labels = dict[str, Any]
# For each parameter, an axis and what each place along it stands for.
NamedAxes = dict[str, tuple[int, list[str]]]


class Network(nn.Module):
    """What a component puts on top of its token vectors.

    Subclasses take `(token_width, labels, **settings)`. Each label set has an axis
    of its own in every parameter, so that the labels can be changed.
    """

    def predict(self, tokens: Tensor, task: Any) -> Any:
        raise NotImplementedError

    def loss(self, tokens: Tensor, lesson: Any) -> tuple[Tensor, dict[str, float]]:
        """The loss summed over the batch, and any further metrics to log."""
        raise NotImplementedError

    def after_step(self) -> None:
        """Called once after each change of the weights."""

    def named_axes(self) -> NamedAxes:
        """The parameters that have a row for each category, or for each part of one."""
        return {}

    def inherit(self, other: "Network") -> None:
        """Take over the weights of a network whose polarities are a prefix of ours,
        and what it knows of the categories that both have."""
        ours = self.state_dict()
        our_axes, their_axes = self.named_axes(), other.named_axes()
        for key, weights in other.state_dict().items():
            target = ours[key]
            if key not in our_axes:
                _copy_corner(weights, target)
                continue
            axis, names = our_axes[key]
            rows = {name: row for row, name in enumerate(their_axes[key][1])}
            for row, name in enumerate(names):
                if name in rows:
                    known = weights.narrow(axis, rows[name], 1)
                    _copy_corner(known, target.narrow(axis, row, 1))


def _copy_corner(weights: Tensor, target: Tensor) -> None:
    target[tuple(map(slice, weights.shape))] = weights
