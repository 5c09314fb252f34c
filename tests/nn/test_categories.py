import torch

from spacy_absa.nn.categories import CategoryNetwork, CategoryTask

LABELS = {"categories": ["FOOD#PRICE", "FOOD#TASTE", "STAFF"], "polarities": ["-", "+"]}
SETTINGS = {"width": 4, "layers": 1, "attention": "both", "intra_rows": 2, "dropout": 0}


def test_a_matching_word_draws_attention_and_counts_as_a_mention():
    torch.manual_seed(0)
    network = CategoryNetwork(6, LABELS, **SETTINGS)
    tokens = torch.eye(6)
    # Each of two texts, asked about each category.
    scopes = torch.tensor([(0, 3), (3, 6)])
    task = CategoryTask(scopes, torch.arange(3), torch.ones(2, 3, dtype=torch.bool))
    network.word_keys.data[2, 4] = 20  # "taste" matches the second text's middle word
    verdicts = network.predict(tokens, task)
    assert (verdicts.mentioned > 0.99).nonzero().tolist() == [[1, 1]]
    assert verdicts.evidence.rows[4, 0] == 4
