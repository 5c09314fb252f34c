import re
import shutil
from pathlib import Path

import pytest
from openpyxl import Workbook

ROOT = Path(__file__).parent.parent


@pytest.mark.parametrize(
    ("page", "printed"),
    [
        ("README.md", "pizza positive"),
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
    blocks = re.findall(r"```python\n(.*?)```", (ROOT / page).read_text(), re.DOTALL)
    exec("".join(blocks), {})
    assert printed in capsys.readouterr().out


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
