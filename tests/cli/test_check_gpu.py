import subprocess
import sys
from pathlib import Path

import pytest
import srsly
from thinc.compat import has_gpu

from spacy_absa.gpu import use_gpu

PRETEND_DEVICE = Path(__file__).parents[1] / "pretend_device.py"


def test_training_loading_prediction_and_threads_on_a_pretend_device(
    tiny_encoder, records, tmp_path
):
    srsly.write_jsonl(tmp_path / "labels.jsonl", records)
    options = f"--data labels.jsonl --encoder {tiny_encoder} --steps 25"
    result = subprocess.run(
        [sys.executable, PRETEND_DEVICE, "check-gpu", *options.split()],
        cwd=tmp_path,
        capture_output=True,
        text=True,
    )
    assert result.returncode == 0, result.stdout + result.stderr
    assert "weights on pretend:0" in result.stdout
    assert result.stdout.count("100.0% of findings agree") == 2


@pytest.mark.skipif(has_gpu, reason="needs a machine with no GPU")
def test_a_missing_gpu_is_explained():
    with pytest.raises(ValueError, match="`cuda12` or `cuda13` extra"):
        use_gpu(0)
