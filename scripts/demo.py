"""Print what the ready-made English pipeline finds in a few reviews."""

import spacy_absa

TOPICS = ["delays", "baggage", "cabin crew"]
REVIEWS = [
    "Our bags never arrived, but the stewards were lovely.",
    "We flew out on a Tuesday. Five hours late, and still waiting for my refund.",
]

for doc in spacy_absa.load("en", topics=TOPICS).pipe(REVIEWS):
    print(f"\n{doc.text}")
    for term in doc._.absa_terms:
        print(f"  term     {term.span.text}: {term.polarity} ({term.score:.2f})")
    for triple in doc._.absa_triples:
        print(f"  triple   {triple.category}: {triple.polarity} ({triple.score:.2f})")
    for topic in doc._.absa_categories:
        print(f"  topic    {topic.category}: {topic.polarity or 'not mentioned'}")
    for link in doc._.absa_opinions:
        words = f"{link.term or '(implicit)'} <- {link.opinion or '(implicit)'}"
        print(f"  opinion  {words}: {link.category} {link.polarity} ({link.score:.2f})")
