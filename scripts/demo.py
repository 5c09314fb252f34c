"""Print what a pipeline finds in a few reviews."""

import sys

import spacy

REVIEWS = [
    "The pizza was great but the waiter ignored us.",
    "Lovely patio and friendly staff. The soup was cold, though, and overpriced.",
    "We arrived on a Tuesday.",
]

for doc in spacy.load(sys.argv[1]).pipe(REVIEWS):
    print(f"\n{doc.text}")
    for term in doc._.absa_terms:
        print(f"  term     {term.span.text}: {term.polarity} ({term.score:.2f})")
    for triple in doc._.absa_triples:
        print(f"  triple   {triple.category}: {triple.polarity} ({triple.score:.2f})")
    for link in doc._.absa_opinions:
        words = f"{link.term or '(implicit)'} <- {link.opinion or '(implicit)'}"
        print(f"  opinion  {words}: {link.category} {link.polarity} ({link.score:.2f})")
