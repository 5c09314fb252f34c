import importlib
import os
import shutil
from pathlib import Path

import pytest


@pytest.fixture(scope="session")
def stub_model(tmp_path_factory):
    """A saved pipeline, with its component installed for child processes to find."""
    import spacy

    site = tmp_path_factory.mktemp("site")
    shutil.copy(Path(__file__).with_name("keyword_stub.py"), site)
    info = site / "keyword_stub-1.dist-info"
    info.mkdir()
    (info / "METADATA").write_text("Name: keyword-stub\nVersion: 1\n")
    (info / "entry_points.txt").write_text(
        "[spacy_factories]\nkeyword_stub = keyword_stub:keyword_stub\n"
    )
    with pytest.MonkeyPatch.context() as patch:
        patch.syspath_prepend(site)
        patch.setenv("PYTHONPATH", str(site), prepend=os.pathsep)
        importlib.import_module("keyword_stub")
        nlp = spacy.blank("xx")
        nlp.add_pipe("keyword_stub")
        nlp.to_disk(site / "model")
        yield site / "model"
