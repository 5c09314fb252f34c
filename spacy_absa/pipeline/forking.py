"""What `nlp.pipe(n_process=...)` needs, done only once the process forks."""

import os
from collections.abc import Callable
from functools import cache, partial
from typing import Any

import catalogue
import srsly
import torch


@cache
def prepare_for_forks() -> None:
    if hasattr(os, "register_at_fork"):
        # OpenMP's threads do not survive a fork, so a worker would hang on them.
        one_thread = partial(torch.set_num_threads, 1)
        os.register_at_fork(before=_remember_codecs, after_in_child=one_thread)


@cache
def _remember_codecs() -> None:
    """For each Doc that a worker sends back, srsly searches every registry and entry
    point six times. That takes as long as a small encoder does to read it."""
    for codecs in (srsly.msgpack_encoders, srsly.msgpack_decoders):
        codecs.get_all = _until_the_registry_changes(codecs.get_all)  # type: ignore[method-assign]


def _until_the_registry_changes(search: Callable[[], Any]) -> Callable[[], Any]:
    searched: list[Any] = []
    found = None

    def remembered() -> Any:
        nonlocal searched, found
        if (registered := list(catalogue.REGISTRY.values())) != searched:
            found, searched = search(), registered
        return found

    return remembered
