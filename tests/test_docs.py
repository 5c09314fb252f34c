import json
import os
import re
import runpy
import shutil
import subprocess
import sys
from importlib.util import find_spec
from pathlib import Path
from textwrap import indent

import pyarrow
import pytest
import spacy
from openpyxl import Workbook
from pyarrow import parquet

ROOT = Path(__file__).parent.parent


def python_blocks(page):
    text = (ROOT / page).read_text()
    return "".join(re.findall(r"```python\n(.*?)```", text, re.DOTALL))


@pytest.mark.parametrize(
    ("page", "printed"),
    [
        ("README.md", "delays None\nbaggage negative\ncabin crew positive\n"),
        ("docs/ready-made.md", "baggage negative\nBILLING#REFUNDS\n"),
        ("docs/components.md", "negative\nsoup\n1.0\n"),
        ("docs/analyze.md", "007 ['soup']"),
        ("docs/formats.md", "starter: language en"),
    ],
)
def test_python_examples(page, printed, trained_path, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    shutil.copytree(trained_path, "training/starter/model-best")
    workbook = Workbook()
    for row in (["id", "text"], ["007", "The soup was cold."]):
        workbook.active.append(row)
    workbook.save("reviews.xlsx")
    exec(python_blocks(page), {})
    assert printed in capsys.readouterr().out


def test_the_notebook_example(trained_path):
    *setup, last = python_blocks("docs/report.md").strip().splitlines()
    names = {"nlp": spacy.load(trained_path)}
    exec("\n".join(setup), names)
    assert "<mark" in eval(last, names)


@pytest.mark.skipif(not find_spec("ray"), reason="needs the ray extra")
def test_the_ray_example(trained_path, tmp_path):
    shutil.copytree(trained_path, tmp_path / "model-best")
    (tmp_path / "reviews").mkdir()
    reviews = pyarrow.table({"text": ["The soup was cold."]})
    parquet.write_table(reviews, tmp_path / "reviews" / "0.parquet")
    example = python_blocks("docs/scale.md").replace("/shared", str(tmp_path))
    # On the loopback instance that `--ray local` starts, which has room for one actor.
    script = (
        "from spacy_absa.analysis.cluster import _connect\n"
        "with _connect('local'):\n" + indent(example.replace("size=8", "size=1"), " ")
    )
    environment = {**os.environ, "HOME": str(tmp_path)}
    subprocess.run([sys.executable, "-c", script], env=environment, check=True)
    [row] = parquet.read_table(tmp_path / "results").to_pylist()
    assert json.loads(row["absa"])["terms"][0]["text"] == "soup"


def test_links_lead_somewhere():
    for page in (ROOT / "README.md", *ROOT.glob("docs/*.md")):
        for path, anchor in re.findall(r"\]\(([\w./-]*)#?([\w-]*)\)", page.read_text()):
            target = page.parent / path if path else page
            assert target.exists(), (page.name, path)
            if anchor:
                headings = re.findall(r"^#+ (.*)", target.read_text(), re.MULTILINE)
                slugs = [
                    re.sub(r"[^\w -]", "", h).lower().replace(" ", "-")
                    for h in headings
                ]
                assert anchor in slugs, (page.name, path, anchor)


def test_the_tables_hold_the_recorded_results():
    results = runpy.run_path(str(ROOT / "benchmarks" / "results.py"))
    for page in results["PAGES"]:
        text = page.read_text("utf-8")
        assert results["with_tables"](text) == text, page.name
