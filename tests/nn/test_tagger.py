import torch

from spacy_absa.nn.linker import NEAREST, candidate_pairs
from spacy_absa.nn.tagger import Layout, Tagger


def logits(tags):
    return 9 * torch.eye(3)[["OBI".index(tag) for tag in tags]]


def make_tagger():
    tagger = Tagger(3, dropout=0)
    tagger.layers = torch.nn.Identity()
    return tagger


def test_spans_end_at_segments_and_at_new_beginnings():
    layout = Layout(torch.tensor([(0, 6), (6, 9)]), torch.ones(9) > 0)
    spans, _ = make_tagger().find(logits("BIOBBIIOI"), layout)
    assert spans.tolist() == [[0, 2], [3, 4], [4, 6], [6, 7], [8, 9]]


def test_spans_begin_and_end_with_words():
    is_word = torch.tensor([c == "w" for c in "-w-w--w-"])
    spans, _ = make_tagger().find(
        logits("BIIIIBOB"), Layout(torch.tensor([(0, 8)]), is_word)
    )
    assert spans.tolist() == [[1, 4]]


def test_partial_labels_teach_nothing_beyond_a_terms_neighbours():
    tokens = torch.zeros(7, 3, requires_grad=True)
    nowhere = torch.zeros(0, 2, dtype=torch.long)
    make_tagger().loss(tokens, torch.tensor([(1, 3)]), nowhere).backward()
    assert tokens.grad.any(1).tolist() == [True] * 4 + [False] * 3


def test_pairs_grow_linearly_with_the_number_of_terms():
    terms = [(i, i + 1) for i in range(0, 1000, 2)]
    opinions = [(i, i + 1) for i in range(1, 1000, 2)]
    pairs = list(candidate_pairs([(0, 1000)], terms, opinions))
    assert len(pairs) <= (2 * NEAREST + 2) * len(terms) + 1
    assert {(p.term, p.opinion) for p in pairs} >= set(zip(terms, opinions))
