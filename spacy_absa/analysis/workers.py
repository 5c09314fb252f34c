"""Spread a run over processes on this machine."""

import multiprocessing
import os
import signal
import threading
from collections.abc import Iterator
from concurrent.futures.process import BrokenProcessPool, ProcessPoolExecutor

from .parts import Counts, PartMaker

_maker: PartMaker


def run_in_processes(maker: PartMaker, batches: int, workers: int) -> Iterator[Counts]:
    # Spawned, since a fork can hang once torch has started threads or used CUDA.
    context = multiprocessing.get_context("spawn")
    with ProcessPoolExecutor(workers, context, _start, (maker, workers)) as pool:
        try:
            yield from pool.map(_make, range(batches))
        except BrokenProcessPool:
            raise OSError(
                "A worker was killed, perhaps for lack of memory. Try fewer --workers."
            ) from None


def _start(maker: PartMaker, workers: int) -> None:
    global _maker
    _maker = maker
    # Otherwise Ctrl-C ends one batch, and the worker goes on to the next.
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    threading.Thread(target=_exit_with_parent, daemon=True).start()

    import torch

    torch.set_num_threads(max(1, torch.get_num_threads() // workers))


def _exit_with_parent() -> None:
    """A pool's workers would otherwise wait for ever after the run is killed."""
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)


def _make(index: int) -> Counts:
    return _maker(index)
