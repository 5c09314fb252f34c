import os
from pathlib import Path

import pytest

ROOT = Path(__file__).parent.parent


@pytest.fixture
def benchmark_data(monkeypatch):
    """The folder of benchmark files, for tests that skip without it."""
    path = Path(os.environ.get("SPACY_ABSA_DATA", ROOT.parent / "shared" / "data"))
    if not path.is_dir():
        pytest.skip("needs the benchmark files; set SPACY_ABSA_DATA")
    monkeypatch.setenv("SPACY_ABSA_DATA", str(path.resolve()))
    return path
