import json
import random
from collections import Counter

import pytest

from spacy_absa.data.labelled.utf16 import to_code_points

TEXT = "😀😀 Lovely soup and rice."
SOUP = {"start": 10, "end": 14, "polarity": "positive"}


def units(text):
    return len(text.encode("utf-16-le")) // 2


@pytest.mark.parametrize(
    "name, content",
    [
        (
            "a.jsonl",
            json.dumps({"text": TEXT, "terms": [SOUP | {"start": 12, "end": 16}]}),
        ),
        ("a.csv", f"text,start,end,polarity\n{TEXT},12,16,positive"),
        ("a.csv", f"text,term,start,polarity\n{TEXT},soup,12,positive"),
        (
            "a.xml",
            f"<r><sentence><text>{TEXT}</text><aspectTerm term='soup' from='12' "
            "to='16' polarity='positive'/></sentence></r>",
        ),
    ],
)
def test_every_format_with_offsets_is_recounted(read_content, name, content):
    read = read_content(content, name)
    assert read.records == [{"text": TEXT, "terms": [SOUP]}]
    assert +read.notes == {"texts whose offsets were counted in UTF-16, recounted": 1}


@pytest.mark.parametrize("count", [len, units])
@pytest.mark.parametrize("seed", range(5))
def test_a_file_in_either_count_marks_the_same_words(count, seed):
    rng = random.Random(seed)
    pieces = ["tea ", "pie ", "soup, ", "a ", "😀", "👍🏽 ", "😀😀😀😀", "屏幕", "é "]
    texts, expected = [], []
    for _ in range(100):
        before = "".join(rng.choices(pieces, k=rng.randrange(6)))
        word = rng.choice(["tea", "屏幕", "hot pie"])
        text = f"{before}{word} {''.join(rng.choices(pieces, k=3))}"
        texts.append((text, [{"start": count(before), "end": count(before + word)}]))
        expected.append([{"start": len(before), "end": len(before + word)}])
    to_code_points(texts, Counter())
    assert [spans for _, spans in texts] == expected


def test_what_fits_both_counts_stays_in_code_points_and_is_reported():
    spans, notes = [{"start": 9, "end": 12}], Counter()
    to_code_points([("😀😀😀😀 hot tea", spans)], notes)
    assert spans == [{"start": 9, "end": 12}]
    assert "unclear, read as code points" in next(iter(notes))
