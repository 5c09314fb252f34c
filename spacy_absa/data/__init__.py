"""File formats and the table of corpora."""
