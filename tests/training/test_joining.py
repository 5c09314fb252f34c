import random

from spacy_absa.languages import blank
from spacy_absa.training.corpus import build_batcher, make_examples
from spacy_absa.training.joining import join_some


def test_joined_sentences_keep_their_labels(records, labels_of):
    examples = make_examples(blank("en"), [records[0], records[3]])
    (joined,) = join_some(examples, 1.0, ["but"])
    assert joined.text == "The pizza was great but Tasty fish tacos but rude staff."
    first, second = (labels_of(example.reference) for example in examples)
    assert labels_of(joined.reference) == {
        key: first[key] | second[key] for key in first
    }


def test_differently_labelled_sentences_stay_apart(records):
    del records[2]["triples"]
    examples = make_examples(blank("en"), records[1:3])
    assert list(join_some(examples, 1.0, [","])) == examples


def test_joining_invents_no_mixed_category(records):
    examples = make_examples(blank("en"), records[:2])
    assert list(join_some(examples, 1.0, [","])) == examples


def test_batches_lose_no_label(records):
    random.seed(0)
    examples = make_examples(blank("en"), records * 41)[1:]
    batches = list(build_batcher(16, join=0.5)(examples))
    assert len(batches) == 21

    def terms(examples):
        return sorted(t.span.text for eg in examples for t in eg.reference._.absa_terms)

    assert terms(eg for batch in batches for eg in batch) == terms(examples)
