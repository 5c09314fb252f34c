import json
import pickle
import shutil

import pytest
import spacy
import torch


@pytest.fixture
def path(trained_path, tmp_path):
    return shutil.copytree(trained_path, tmp_path / "copy")


@pytest.mark.parametrize("component", ["absa_transformer", "absa_term"])
@pytest.mark.parametrize(
    "damage", [lambda b: b[:-10], lambda b: b[:-99] + bytes([b[-99] ^ 1]) + b[-98:]]
)
def test_a_damaged_file_is_named(path, component, damage):
    file = path / component / "model"
    file.write_bytes(damage(file.read_bytes()))
    with pytest.raises(ValueError, match=f"damaged: .*{component}.model"):
        spacy.load(path)


def test_a_newer_format_is_refused(path):
    file = path / "absa_triples" / "manifest.json"
    assert json.loads(file.read_text())["version"] == 1
    file.write_text('{"version": 2}')
    with pytest.raises(ValueError, match="format version 2.*Upgrade"):
        spacy.load(path)


def test_loading_runs_no_pickle(path, monkeypatch):
    for module, name in [(pickle, "load"), (pickle, "loads"), (torch, "load")]:
        monkeypatch.setattr(module, name, None)
    assert spacy.load(path)("The soup was cold.")._.absa_terms[0].polarity == "negative"
