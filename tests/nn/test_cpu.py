import pytest
import torch

from spacy_absa.nn.cpu import FastDropout, _mask_stock


@pytest.mark.parametrize("shape", [(301, 301), (1 << 20,), (3, 1 << 20)])
def test_dropout_drops_its_share_and_keeps_the_mean(shape):
    torch.manual_seed(0)
    dropout, ones = FastDropout(0.1), torch.ones(shape)
    dropped = dropout(ones)
    assert (dropped == 0).float().mean().item() == pytest.approx(0.1, abs=0.005)
    assert dropped.mean().item() == pytest.approx(1, abs=0.005)
    assert dropout.eval()(ones).equal(ones)


def test_each_unit_is_dropped_equally_often():
    torch.manual_seed(0)
    dropout = FastDropout(0.5)
    kept = torch.stack([dropout(torch.ones(20)) > 0 for _ in range(2000)])
    assert kept.float().mean(0).tolist() == pytest.approx([0.5] * 20, abs=0.05)


def test_a_seed_gives_the_same_mask_whatever_ran_before():
    _mask_stock.cache_clear()
    masks = []
    for _ in range(2):
        torch.manual_seed(0)
        masks.append(FastDropout(0.5)(torch.ones(100)))
    assert masks[0].equal(masks[1])
