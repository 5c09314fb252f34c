"""Spread a run over Ray Data actors."""

import logging
import os
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from importlib.util import find_spec
from typing import Any
from unittest.mock import patch

from .errors import PipelineFault
from .parts import Counts, PartMaker

# Ray's default is to retry for ever, even a batch that kills every actor it reaches.
MAX_RETRIES = 5
BLOCKS_PER_ACTOR = 200


class _Actor:
    def __init__(self, maker: PartMaker) -> None:
        self.maker = maker

    def __call__(self, row: dict[str, Any]) -> dict[str, Any]:
        try:
            return {**self.maker(row["item"])._asdict(), "failure": ""}
        except (ValueError, OSError, PipelineFault) as error:
            # Returned, because Ray would bury it under two tracebacks.
            return {"rows": 0, "errors": 0, "failure": str(error) or repr(error)}


def run_on_ray(
    maker: PartMaker, batches: int, address: str, actors: int | None
) -> Iterator[Counts]:
    """By default there is an actor for each CPU, or each GPU, of the cluster."""
    device = "GPU" if maker.gpu_id >= 0 else "CPU"
    with _connect(address) as ray:
        available = int(ray.cluster_resources().get(device, 0))
        actors = actors or available
        # A real cluster may grow, but here Ray would wait for ever.
        if not actors or (address == "local" and actors > available):
            raise ValueError(
                f"Each actor needs a {device}, and Ray has {available}. "
                "Change --workers or --gpu-id."
            )
        dataset = _dataset(ray, maker, batches, min(actors, batches))
        try:
            for result in dataset.iter_batches(batch_size=1, prefetch_batches=0):
                if failure := result["failure"][0]:
                    raise OSError(f"In a Ray actor: {failure}")
                yield Counts(int(result["rows"][0]), int(result["errors"][0]))
        except ray.exceptions.RayError as error:
            raise OSError(f"Ray gave up: {error}") from None


def _dataset(ray: Any, maker: PartMaker, batches: int, actors: int) -> Any:
    """Only batch numbers pass through Ray. The actors read and write the files."""
    ray.data.DataContext.get_current().enable_progress_bars = False
    logging.getLogger("ray.data").setLevel(logging.ERROR)
    blocks = min(batches, BLOCKS_PER_ACTOR * actors)
    numbers = ray.data.from_items(list(range(batches)), override_num_blocks=blocks)
    with warnings.catch_warnings():
        # Ray deprecates passing `max_task_retries` here, but offers no other way yet.
        warnings.filterwarnings("ignore", "`ray_remote_args` is deprecated")
        return numbers.map(
            _Actor,
            # Ray shows each actor only its own GPU, which is therefore number 0.
            fn_constructor_args=[replace(maker, gpu_id=min(maker.gpu_id, 0))],
            compute=ray.data.ActorPoolStrategy(size=actors),
            num_cpus=1,
            num_gpus=int(maker.gpu_id >= 0),
            max_task_retries=MAX_RETRIES,
        )


@contextmanager
def _connect(address: str) -> Iterator[Any]:
    """Join a cluster, or for `local` start one that stays within this machine."""
    if find_spec("ray") is None:
        raise ValueError("--ray needs Ray: pip install 'ray[data]==2.61.*'")
    # Ray reads these on import, and its processes inherit them.
    settings = {"RAY_USAGE_STATS_ENABLED": "0"}
    if address == "local":
        # Despite its name, this is the one switch for loopback on every system.
        # Otherwise Ray finds the public address by way of 8.8.8.8, and listens there.
        settings["RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER"] = "0"
    with patch.dict(os.environ, settings):
        import ray

        if ray.is_initialized():
            raise ValueError("Ray is already running here. Use Analyzer in your job.")
        options: dict[str, Any] = {
            "logging_level": logging.ERROR,
            "log_to_driver": False,
        }
        try:
            if address == "local":
                _start_local(ray, options)
            else:
                ray.init(address, **options)
            yield ray
        finally:
            ray.shutdown()


def _start_local(ray: Any, options: dict[str, Any]) -> None:
    with (
        # The same switch, in case Ray had been imported before.
        patch("ray._private.ray_constants.ENABLE_RAY_CLUSTER", False),
        # With the dashboard and usage statistics off, Ray still starts a server for
        # the statistics, which queries cloud metadata addresses. No option stops it.
        patch("ray._private.node.Node.start_api_server"),
    ):
        # Looking for TPUs queries the metadata too.
        ray.init("local", include_dashboard=False, resources={"TPU": 0}, **options)
