"""The names of the components, for the layers that must not import them."""

from typing import NamedTuple

ENCODER = "absa_transformer"
TERM, TRIPLES = "absa_term", "absa_triples"
CATEGORIES, OPINIONS = "absa_categories", "absa_opinions"


class HeadNames(NamedTuple):
    key: str  # its list in a record
    kind: str  # one of its items, in a table of findings
    score: str  # the F1 of its whole items


HEADS = {
    TERM: HeadNames("terms", "term", "absa_term_e2e_f"),
    TRIPLES: HeadNames("triples", "triple", "absa_triples_f"),
    CATEGORIES: HeadNames("categories", "category", "absa_categories_f"),
    OPINIONS: HeadNames("opinions", "opinion", "absa_opinions_f"),
}
