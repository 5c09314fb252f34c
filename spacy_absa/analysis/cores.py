"""How many processes a run should have on this machine."""

import os
from pathlib import Path

import psutil

# A process with `en` takes 1.2 GB, and long texts add to that.
WORKER_BYTES = 3 * 2**29
CONTAINER_LIMIT = Path("/sys/fs/cgroup/memory.max")


def usable_cores() -> int:
    """Physical cores, within what a container, `taskset` and OMP_NUM_THREADS allow."""
    from joblib import cpu_count

    cores = cpu_count(only_physical_cores=True)
    threads = os.environ.get("OMP_NUM_THREADS", "")
    return max(1, min(cores, int(threads))) if threads.isdecimal() else cores


def choose_workers(full_batches: int, model_folder: Path) -> int:
    """A process on each core does more than one process with a thread on each.

    But a process takes seconds to start, so each must have a full batch to do.
    """
    if full_batches < 2:
        return 1
    stored = sum(path.stat().st_size for path in model_folder.rglob("*"))
    # While a pipeline loads, its weights are in memory twice.
    affordable = int(0.8 * _free_memory()) // (WORKER_BYTES + 2 * stored)
    return max(1, min(usable_cores(), full_batches, affordable))


def _free_memory() -> int:
    free = psutil.virtual_memory().available
    limit = CONTAINER_LIMIT.read_text().strip() if CONTAINER_LIMIT.is_file() else ""
    return min(free, int(limit)) if limit.isdecimal() else free
