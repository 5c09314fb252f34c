import pytest
import torch
from transformers import AutoConfig, AutoModel

from spacy_absa.nn.packed import PackedEncoder, can_pack


@pytest.mark.parametrize("model_type", ["bert", "roberta", "xlm-roberta", "mpnet"])
def test_it_agrees_with_transformers(model_type):
    torch.manual_seed(0)
    sizes = {"hidden_size": 32, "intermediate_size": 48, "num_attention_heads": 4}
    config = AutoConfig.for_model(
        model_type, vocab_size=50, num_hidden_layers=2, **sizes
    )
    transformer = AutoModel.from_config(config).eval()
    if not can_pack(transformer):
        pytest.skip("needs an x86 processor with AVX2")
    for weights in transformer.parameters():
        weights.data += 0.2 * torch.randn_like(weights)
    ids = torch.randint(2, 50, (3, 20))
    mask = torch.arange(20) < torch.tensor([[20], [3], [11]])
    found = PackedEncoder(transformer, torch.float32)(ids, mask)
    expected = transformer(ids, mask).last_hidden_state
    torch.testing.assert_close(found[mask], expected[mask], atol=1e-4, rtol=0)
