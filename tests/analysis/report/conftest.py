import json

import pytest


@pytest.fixture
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
