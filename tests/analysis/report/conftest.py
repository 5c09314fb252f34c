import json
import random

import pytest

from spacy_absa.analysis.report.sides import Sides
from spacy_absa.analysis.report.summary import Summary
from spacy_absa.analysis.report.tally import Columns, Tally


@pytest.fixture(scope="session")
def review():
    """Makes a record from findings like "pizza|cold|FOOD|negative"."""

    def make(text, *findings, score=0.9, **meta):
        def span(words):
            start = text.index(words)
            return {"start": start, "end": start + len(words)} if words else None

        record = {
            "text": text,
            "terms": [],
            "triples": [],
            "opinions": [],
            "meta": meta,
        }
        for finding in findings:
            term, opinion, category, polarity = finding.split("|")
            entity, _, attribute = category.partition("#")
            verdict = {"polarity": polarity, "score": score}
            names = {"entity": entity or None, "attribute": attribute or None}
            if term:
                record["terms"].append({**span(term), **verdict})
            if category:
                record["triples"].append({**names, **verdict})
            if opinion:
                spans = {"term": span(term), "opinion": span(opinion)}
                record["opinions"].append({**spans, **names, **verdict})
        return record

    return make


@pytest.fixture
def results_file(tmp_path):
    def write(records):
        path = tmp_path / "results.jsonl"
        path.write_text("".join(json.dumps(r) + "\n" for r in records), "utf-8")
        return path

    return write


@pytest.fixture(scope="session")
def summarise():
    def run(records, by=None, date=None, rating=None, complaints=(), **settings):
        columns = Columns(by, date, rating)
        return Summary(Tally(records, Sides(complaints, ()), columns, **settings))

    return run


@pytest.fixture(scope="session")
def planted():
    """Makes reviews of an airline, in which:

    - a complaint about delays costs 1.5 stars, and one about seats 0.5;
    - those about food cost nothing, but mostly come with delays;
    - those about seats become five times as common in July;
    - those about bags are six times as common in Store 10, which is small.
    """

    def make(size, seed=0):
        rng, records = random.Random(seed), []
        for number in range(size):
            month = rng.randint(1, 12)
            shop = rng.choices([1, 2, 3, 10], [5, 5, 5, 1])[0]
            is_late = rng.random() < 0.25
            blamed = {
                "delays": is_late,
                "food": rng.random() < (0.7 if is_late else 0.1),
                "seats": rng.random() < (0.4 if month > 6 else 0.08),
                "bags": rng.random() < (0.72 if shop == 10 else 0.12),
                "lounge": rng.random() < 0.015,
            }
            stars = rng.gauss(4.2, 0.5) - 1.5 * is_late - 0.5 * blamed["seats"]
            text, topics = f"Flight {number}.", []
            for name, is_blamed in blamed.items():
                polarity = "positive" if rng.random() < 0.2 else None
                item = {
                    "entity": name,
                    "polarity": "negative" if is_blamed else polarity,
                }
                if item["polarity"]:
                    item["start"] = len(text) + 1
                    text += f" {'Bad' if is_blamed else 'Good'} {name}."
                    item["end"] = len(text)
                topics.append(item)
            meta = {
                "shop": f"Store {shop}",
                "day": f"2024-{month}-15",
                "stars": min(max(round(stars), 1), 5),
                "email": "private@example.com",
            }
            record = {"id": f"id{number}", "text": text, "categories": topics}
            records.append({**record, "meta": meta})
        return records

    return make
