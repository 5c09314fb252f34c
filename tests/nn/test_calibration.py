import pytest
import torch
from hypothesis import given, settings
from hypothesis import strategies as st

from spacy_absa.nn.calibration import Calibration


def test_overconfidence_is_undone():
    torch.manual_seed(0)
    logits = 2 * torch.randn(5000)
    is_right = torch.rand(5000) < logits.sigmoid()
    fitted = Calibration.fit((2 * logits + 1).sigmoid().tolist(), is_right.tolist())
    assert fitted == pytest.approx((0.5, -0.5), abs=0.08)


def test_a_few_cases_change_little():
    assert Calibration.fit([0.7, 0.7], [False, False])(0.7) > 0.55


@settings(derandomize=True)
@given(st.floats(0.5, 2), st.floats(-2, 2), st.floats(0.01, 0.99))
def test_raw_is_the_inverse(slope, shift, probability):
    calibration = Calibration(slope, shift)
    assert calibration(calibration.raw(probability)) == pytest.approx(probability)
