from dataclasses import replace

import pytest
import spacy
from spacy.training import Corpus

from spacy_absa.data.datasets import load_dataset, load_test_records, write_dataset


@pytest.mark.parametrize(
    "name, lang, unit, components",
    [
        ("labels.csv", "en", "sentence", "absa_term absa_triples absa_opinions"),
        ("semeval16.xml", "en", "sentence", "absa_term absa_triples"),
        ("dmaste.txt", "en", "sentence", "absa_term absa_opinions"),
        ("vlsp.txt", "vi", "text", "absa_triples"),
        ("chinese.txt", "zh", "sentence", "absa_term"),
    ],
)
def test_a_file_trains_what_its_labels_support(samples, name, lang, unit, components):
    dataset = load_dataset(samples / name)
    assert (dataset.lang, dataset.unit) == (lang, unit)
    assert dataset.components == tuple(components.split())
    assert list(dataset.splits) == ["train", "dev"]
    both = dataset.splits["train"] + dataset.splits["dev"]
    whole = load_test_records(samples / name)
    assert sorted(map(repr, both)) == sorted(map(repr, whole))


def test_a_dev_file_leaves_the_training_file_whole(samples):
    train, dev = samples / "labels.csv", samples / "asqp.txt"
    assert load_dataset(train, dev=dev).splits == {
        "train": load_test_records(train),
        "dev": load_test_records(dev),
    }


def test_pooled_sources_must_agree_or_be_overridden(samples):
    sources = "starter", samples / "vlsp.txt"
    with pytest.raises(ValueError, match="differ in lang: en and vi"):
        load_dataset(*sources)
    dataset = load_dataset(*sources, lang="xx", unit="text")
    assert (dataset.name, dataset.lang, dataset.unit) == ("starter+vlsp", "xx", "text")


def test_pooling_never_trains_on_a_held_out_text(samples, tmp_path):
    write_dataset(
        load_dataset(samples / "asqp.txt", dev=samples / "labels.csv"), tmp_path
    )
    pooled = load_dataset(tmp_path, samples / "labels.csv")
    assert pooled.splits["train"] == load_test_records(samples / "asqp.txt")
    assert "pooled: train texts that are also held out, left out: 4" in pooled.notes


def test_a_folder_gives_the_dataset_back(tmp_path):
    dataset = load_dataset("starter")
    earlier = dataset.splits | {"test": dataset.splits["dev"]}
    write_dataset(replace(dataset, splits=earlier), tmp_path)
    write_dataset(dataset, tmp_path)
    assert load_dataset(tmp_path) == dataset
    assert not (tmp_path / "test.spacy").exists()
    dev = dataset.splits["dev"]
    assert load_test_records(tmp_path) == load_test_records("starter") == dev
    example = next(iter(Corpus(tmp_path / "dev.spacy")(spacy.blank("en"))))
    assert example.text == dev[0]["text"]
    assert len(example.reference._.absa_triples) == len(dev[0]["triples"])


def test_bad_sources_are_explained(tmp_path):
    with pytest.raises(ValueError, match="neither a file nor a corpus.*rest16"):
        load_dataset("rest17")
    with pytest.raises(ValueError, match="no valid dataset.json"):
        load_dataset(tmp_path)
    with pytest.raises(ValueError, match="sentence or text"):
        load_dataset("starter", unit="review")
