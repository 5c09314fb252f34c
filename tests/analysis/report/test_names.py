import re
from pathlib import Path

from spacy_absa.analysis.report.names import SLIDE_NAMES, is_overall, slide_name


def test_every_category_of_the_guide_has_its_own_name():
    guide = (Path(__file__).parents[3] / "docs" / "labelling.md").read_text("utf-8")
    categories = re.findall(r"^\| `(\w+#\w+)`", guide, re.MULTILINE)
    assert set(categories) == set(SLIDE_NAMES)
    assert len(set(map(slide_name, categories))) == len(categories)
    assert list(filter(is_overall, categories)) == ["OVERALL#EXPERIENCE"]


def test_other_schemes_are_spelt_out():
    assert slide_name("DRINKS#STYLE_OPTIONS") == "Drinks: style options"
    assert slide_name("SERVICE#GENERAL") == "Service"
