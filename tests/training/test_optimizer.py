import pytest
import torch
from transformers import AutoConfig, AutoModel

from spacy_absa.training.optimizer import build_optimizer

MINILM = {"hidden_size": 384, "intermediate_size": 1536, "num_hidden_layers": 12}
LARGE = {
    "hidden_size": 1024,
    "intermediate_size": 4096,
    "num_hidden_layers": 24,
    "num_attention_heads": 16,
}


def weightless(model_type, **settings):
    with torch.device("meta"):
        return AutoModel.from_config(AutoConfig.for_model(model_type, **settings))


def peak_rates(encoder, **settings):
    optimizer = build_optimizer(100, learn_rate=1.0, **{"layer_decay": None} | settings)
    groups = optimizer._parameter_groups(encoder, pretrained=True)
    rates = {id(p): group["share"] for group in groups for p in group["params"]}
    return {name: rates[id(p)] for name, p in encoder.named_parameters()}


@pytest.mark.parametrize(
    ("model_type", "settings", "rate"),
    [
        ("bert", MINILM, 2e-4),
        ("xlm-roberta", MINILM | {"vocab_size": 250_000}, 2e-4),
        ("roberta", {}, 5e-5),
        ("xlm-roberta", {"vocab_size": 250_000}, 5e-5),
        ("modernbert", {}, 5e-5),
        ("roberta", LARGE, 2e-5),
    ],
)
def test_the_rate_suits_the_size_of_the_layers(model_type, settings, rate):
    rates = peak_rates(weightless(model_type, **settings))
    assert max(rates.values()) == pytest.approx(rate)


def test_rates_rise_from_the_embeddings_to_the_final_norm():
    rates = peak_rates(weightless("modernbert"), encoder_learn_rate=1, layer_decay=0.5)
    assert list(rates.values()) == sorted(rates.values())
    assert rates["final_norm.weight"] == 1
    assert rates["embeddings.norm.weight"] == 0.5**22


def test_adapters_have_their_own_rate(make_pipeline, fit):
    pytest.importorskip("peft")
    nlp = fit(make_pipeline(["absa_term"], adapter_rank=2), steps=1)
    encoder = nlp.get_pipe("absa_transformer").model.shims[0].transformer
    assert set(peak_rates(encoder).values()) == {6e-4}


def test_the_rate_warms_up_and_decays():
    optimizer, rates = build_optimizer(100, learn_rate=1.0), []
    for _ in range(100):
        rates.append(optimizer.learn_rate)
        optimizer.step_schedules()
    assert (rates[0], rates[7], rates[-1]) == pytest.approx((1 / 8, 1, 1 / 93))
