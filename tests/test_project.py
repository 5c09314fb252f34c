"""The spaCy project, from the starter corpus and a pretrained encoder to wheels."""

import os
import shutil
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest
import srsly
from spacy.util import load_config

ROOT = Path(__file__).parents[1]
SOURCES = "project.yml setup.cfg pyproject.toml README.md LICENSE"
FOLDERS = "assets configs scripts spacy_absa"


def python(*arguments, cwd, **variables):
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    result = subprocess.run(
        [sys.executable, *arguments],
        cwd=cwd,
        env={**os.environ, "PATH": path, **variables},
        capture_output=True,
        text=True,
    )
    assert result.returncode == 0, result.stdout + result.stderr
    return result.stdout


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    """A checkout in which a short `train` workflow has run. It downloads MiniLM."""
    folder = tmp_path_factory.mktemp("project")
    for name in SOURCES.split():
        shutil.copy(ROOT / name, folder)
    for name in FOLDERS.split():
        shutil.copytree(ROOT / name, folder / name)
    config = load_config(ROOT / "configs" / "cpu.cfg")
    config["absa"]["epochs"] = 0
    config["training"]["max_steps"] = 80
    config.to_disk(folder / "short.cfg", interpolate=False)
    command = "-m spacy project run train . --vars.config short.cfg"
    python(*command.split(), cwd=folder)
    return folder


def test_a_pretrained_encoder_learns_the_starter_corpus(project):
    scores = srsly.read_json(project / "metrics" / "starter.json")
    # So short a run gets about 0.63, 0.77 and 0.53.
    assert scores["absa_term_f"] > 0.55
    assert scores["absa_term_acc"] > 0.7
    assert scores["absa_triples_f"] > 0.4


def test_the_two_wheels_are_all_that_a_pipeline_needs(project, tmp_path):
    python("-m", "spacy", "project", "run", "package", cwd=project)
    wheels = sorted((project / "packages").glob("*.whl"))
    assert [w.name.split("-")[0] for w in wheels] == ["en_absa_starter", "spacy_absa"]
    for wheel in wheels:
        zipfile.ZipFile(wheel).extractall(tmp_path / "site")
    script = (
        "import spacy, spacy_absa.cli\n"
        "print(spacy_absa.__file__)\n"
        "print(spacy.load('en_absa_starter')('The pizza was great.')._.absa_terms)"
    )
    site = str(tmp_path / "site")
    printed = python("-c", script, cwd=tmp_path, PYTHONPATH=site, HF_HUB_OFFLINE="1")
    assert printed.startswith(site)
    assert "span=pizza, polarity='positive'" in printed

    library = {
        name.removeprefix("spacy_absa/")
        for name in zipfile.ZipFile(wheels[1]).namelist()
    }
    package = project / "spacy_absa"
    assert {
        path.relative_to(package).as_posix() for path in package.rglob("*.py")
    } <= library
