import pytest
import torch
from hypothesis import given, settings
from hypothesis import strategies as st

from spacy_absa.nn.cpu import FastDropout
from spacy_absa.nn.ranges import map_padded, pool


@settings(derandomize=True, deadline=None)
@given(st.lists(st.tuples(st.integers(0, 50), st.integers(1, 3000)), min_size=1))
def test_padded_groups_come_back_in_order(spans):
    ranges = torch.tensor([(start, start + length) for start, length in spans])
    (sums,) = map_padded(lambda _, rows, mask: ((rows * mask).sum(1),), ranges)
    assert sums.tolist() == [sum(range(*own)) for own in ranges.tolist()]
    pooled = pool(torch.arange(3100.0).double()[:, None], ranges, "sum")
    assert pooled[:, 0].tolist() == sums.tolist()


def test_fast_dropout_drops_its_share_and_keeps_the_mean():
    torch.manual_seed(0)
    dropout, ones = FastDropout(0.1), torch.ones(301, 301)
    dropped = dropout(ones)
    assert (dropped == 0).float().mean().item() == pytest.approx(0.1, abs=0.005)
    assert dropped.mean().item() == pytest.approx(1, abs=0.005)
    assert dropout.eval()(ones).equal(ones)
