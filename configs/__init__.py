"""The training configs, shipped as `spacy_absa.configs`."""
