"""Runs a model where its weights are, whichever thread calls it."""

from collections.abc import Iterator
from contextlib import contextmanager

import torch
from thinc.api import Model, PyTorchShim, get_current_ops, set_current_ops


@contextmanager
def on_device_of(model: Model) -> Iterator[None]:
    """Thinc's backend and CUDA's current device are each thread's own. A new thread
    starts on the CPU, or the first GPU, wherever the model was loaded."""
    previous = get_current_ops()
    set_current_ops(model.ops)
    try:
        with torch.cuda.device(_cuda_index(model)):
            yield
    finally:
        set_current_ops(previous)


def _cuda_index(model: Model) -> int:
    """-1, which selects nothing, unless the weights are on a CUDA device."""
    for shim in model.shims:
        has_weights = isinstance(shim, PyTorchShim) and shim._model is not None
        if has_weights and shim.device.type == "cuda":  # type: ignore[attr-defined]
            return shim.device.index  # type: ignore[attr-defined]
    return -1
