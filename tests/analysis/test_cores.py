from types import SimpleNamespace

import pytest

from spacy_absa.analysis import cores

GB = 2**30


@pytest.mark.parametrize(
    "batches, free, container, threads, workers",
    [
        (50, 64, "max", "", 8),
        (1, 64, "max", "", 1),
        (3, 64, "max", "", 3),
        (50, 4, "max", "", 2),
        (50, 1, "max", "", 1),
        (50, 64, 4 * GB, "", 2),
        (50, 64, "max", "2", 2),
    ],
)
def test_workers_fit_the_work_the_cores_and_the_memory(
    batches, free, container, threads, workers, tmp_path, monkeypatch
):
    (tmp_path / "limit").write_text(f"{container}\n")
    monkeypatch.setattr(cores, "CONTAINER_LIMIT", tmp_path / "limit")
    monkeypatch.setattr("joblib.cpu_count", lambda only_physical_cores: 8)
    memory = SimpleNamespace(available=free * GB)
    monkeypatch.setattr("psutil.virtual_memory", lambda: memory)
    monkeypatch.setenv("OMP_NUM_THREADS", threads)
    assert cores.choose_workers(batches, tmp_path) == workers
