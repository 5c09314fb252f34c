import torch
from hypothesis import given, settings
from hypothesis import strategies as st

from spacy_absa.nn.ranges import map_padded, pool


@settings(derandomize=True, deadline=None)
@given(st.lists(st.tuples(st.integers(0, 50), st.integers(1, 3000)), min_size=1))
def test_padded_groups_come_back_in_order(spans):
    ranges = torch.tensor([(start, start + length) for start, length in spans])
    (sums,) = map_padded(lambda _, rows, mask: ((rows * mask).sum(1),), ranges)
    assert sums.tolist() == [sum(range(*own)) for own in ranges.tolist()]
    pooled = pool(torch.arange(3100.0).double()[:, None], ranges, "sum")
    assert pooled[:, 0].tolist() == sums.tolist()
