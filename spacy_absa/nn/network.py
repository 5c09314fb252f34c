from typing import Any

from torch import Tensor, nn

Labels = dict[str, Any]


class Network(nn.Module):
    """What a component puts on top of its token vectors.

    Subclasses take `(token_width, labels, **settings)`. Each label set has an axis
    of its own in every parameter, so that new labels can be appended.
    """

    def predict(self, tokens: Tensor, task: Any) -> Any:
        raise NotImplementedError

    def loss(self, tokens: Tensor, lesson: Any) -> tuple[Tensor, dict[str, float]]:
        """The loss summed over the batch, and any further figures to log."""
        raise NotImplementedError

    def after_step(self) -> None:
        """Called once after each change of the weights."""

    def inherit(self, other: "Network") -> None:
        """Take over the weights of a network whose labels are a prefix of ours."""
        ours = self.state_dict()
        for name, weights in other.state_dict().items():
            ours[name][tuple(map(slice, weights.shape))] = weights
