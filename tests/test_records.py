import pytest

from spacy_absa.records import category_fields, category_name


@pytest.mark.parametrize("name", ["FOOD#QUALITY", "service", "C#", "#1 fit", "a#b#c"])
def test_a_name_survives_being_split(name):
    assert category_name(category_fields(name)) == name
