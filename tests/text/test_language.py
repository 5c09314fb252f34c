import pytest

from spacy_absa.text.language import other_language, training_languages

FRENCH = "Le colis est arrivé en retard et personne ne répond au téléphone."


@pytest.mark.parametrize(
    "text",
    [
        "",
        "N/A",
        "meh",
        "gr8 app luv it lol",
        "SOOO GOOOD 🔥🔥🔥 10/10",
        "pad thai was bomb",
        "https://example.com/dp/B0/ref=cm_cr_ryp_prd",
        f"(Translated by Google) It came late.\n\n(Original)\n{FRENCH}",
    ],
)
def test_short_or_slangy_english_passes(text):
    assert other_language(text, ["en"]) is None


@pytest.mark.parametrize(
    ("text", "code"),
    [(FRENCH, "fr"), ("Sehr schlechter Kundendienst", "de"), ("服务态度很差", "zh")],
)
def test_another_language_is_named(text, code):
    assert other_language(text, ["en"]) == code
    assert other_language(text, ["en", code]) is None


def test_training_records_the_languages_that_it_saw():
    assert training_languages([FRENCH] * 10 + ["Fine."] * 90, "en") == ["en", "fr"]
    assert training_languages([FRENCH] + ["Fine."] * 99, "en") == ["en"]
