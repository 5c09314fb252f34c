import pytest
import torch

from spacy_absa.nn.reasoner import Reasoner

WIDTH = 4


def make_reasoner(attention="both", layers=3):
    torch.manual_seed(0)
    return Reasoner(
        WIDTH,
        3,
        width=WIDTH,
        layers=layers,
        attention=attention,
        intra_rows=5,
        dropout=0,
    )


def by_the_equations(reasoner, words, aspect):
    """One word at a time, with nothing batched or shared."""
    memory = reasoner.first_memory
    for layer in reasoner.layers:
        lstm, states = layer.encoder, []
        h = c = torch.zeros(WIDTH)
        for word in words:  # Eq. 3
            gates = lstm.weight_ih_l0 @ torch.cat([word, aspect]) + lstm.bias_ih_l0
            i, f, g, o = (gates + lstm.weight_hh_l0 @ h + lstm.bias_hh_l0).chunk(4)
            c = f.sigmoid() * c + i.sigmoid() * g.tanh()
            h = o.sigmoid() * c.tanh()
            states.append(h)
        reading = torch.zeros(WIDTH)
        for scorer in layer.scorers:
            u = [  # Eq. 6 and 10
                (scorer.weight @ torch.cat([aspect, h, memory]) + scorer.bias).relu()
                for h in states
            ]
            exp_p = [row.max().exp() for row in u]  # Eq. 7
            for weight, h in zip(exp_p, states):  # Eq. 8, 9, 11 and 12
                reading = reading + weight / sum(exp_p) * h
        memory = reading  # Eq. 5
    return reasoner.output.weight @ memory + reasoner.output.bias  # Eq. 13


@pytest.mark.parametrize(
    ("attention", "rows"), [("intra", [5]), ("global", [1]), ("both", [5, 1])]
)
def test_matches_the_papers_equations(attention, rows):
    reasoner = make_reasoner(attention)
    assert [scorer.out_features for scorer in reasoner.layers[0].scorers] == rows
    tokens, aspects = 3 * torch.randn(9, WIDTH), torch.randn(3, WIDTH)
    contexts = [(2, 9), (0, 2), (2, 9)]
    logits, _ = reasoner(tokens, aspects, torch.tensor(contexts))
    for own, aspect, (start, end) in zip(logits, aspects, contexts):
        expected = by_the_equations(reasoner, tokens[start:end], aspect)
        torch.testing.assert_close(own, expected)


def test_evidence_stays_inside_the_context():
    contexts = torch.tensor([(0, 6), (6, 7)])
    _, evidence = make_reasoner()(
        torch.randn(9, WIDTH), torch.randn(2, WIDTH), contexts
    )
    assert evidence.rows[0].max() < 6
    assert evidence.rows[1, 0] == 6
    assert evidence.weights[1].tolist() == [1] + [0] * 7
