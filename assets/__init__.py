"""The starter corpus and sample reviews, installed as `spacy_absa.assets`."""
