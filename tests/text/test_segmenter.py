import re

import pytest

from spacy_absa.languages import blank
from spacy_absa.models.batch import Batch
from spacy_absa.text.segmenter import split_sentences


@pytest.mark.parametrize(
    ("lang", "marked"),
    [
        ("en", "Good food. |Bad wine!! |Why? no idea"),
        ("en", "The service? Dreadful. |We left."),
        (
            "en",
            "Why? |Who knows? |We sat there for an hour and nobody came.",
        ),
        ("en", "Service:\nslow\n|Food:\nfine"),
        ("en", "Tea, cake, etc. were fine. |A 12 oz. steak. |Tea, etc. |Then cake."),
        ("en", "The tea was . . . weak."),
        ("en", "Nice coffee!|Staff were slow.|The end"),
        ("en", "cold tea[<br />]|kind staff[<BR>]|loud room[\\n]|Bad"),
        ("en", "👍"),
        ("en", "Mr. Chef charges $3.50, e.g. for tea... which is fine."),
        ("en", 'He said "enjoy." |We did. |"Never again," she said.'),
        ("en", "The pie (yum!) was warm. 😍 |Go."),
        ("en", "Rated 5. |Would return."),
        ("en", "The beer\nmenu was long."),
        ("en", "THE BEER\nMENU WAS LONG."),
        (
            "en",
            "Good:\r\n|[1. ]crisp chips\r\n|[2) ]staff\r\n|Bad:\r\n|[- ]loud room",
        ),
        ("en", "crisp chips\n|quick staff\n|loud room"),
        ("en", "crisp chips\n\n|quick staff"),
        ("en", "[– ]Good pie. |[– ]Bad tea. |[2) ]Slow staff."),
        ("en", "!!! Wow. ..."),
        ("en", "A nice cafe\u0301. |Bad wine."),
        ("zh", "屏幕有5.5寸。|电池不行！"),
    ],
)
def test_sentences(lang, marked):
    """| divides the sentences, and what is in square brackets belongs to none."""
    text = re.sub(r"[][|]", "", marked)
    batch = Batch([blank(lang)(text)], split_sentences)
    found = [text[slice(*batch.offsets(rows).values())] for rows in batch.segments]
    assert found == [s.strip() for s in re.sub(r"\[.*?\]", "", marked).split("|")]


@pytest.mark.parametrize(
    "text", ["a pie🥰🥰 here", "a <b>pie</b>here", "a\u200bpie\u200b here"]
)
def test_debris_is_split_from_words(text):
    assert "pie" in [token.text for token in blank("en")(text)]
