"""Score a pipeline on trades that it has no labels from.

    python benchmarks/no_labels.py en --split dev

SPACY_ABSA_DATA must name a folder that holds `unseen/`. Only the results of
`--split test` are recorded.
"""

import argparse
import os
import re
from pathlib import Path
from statistics import fmean

import numpy
import srsly
from results import save

import spacy_absa
from spacy_absa.data.datasets import load_dataset, load_test_records
from spacy_absa.data.labelled.formats import read_labelled
from spacy_absa.pipeline.quantize import quantize
from spacy_absa.records import CONFLICT, category_name, offsets
from spacy_absa.training.evaluation import evaluate

UNSEEN = Path(os.environ.get("SPACY_ABSA_DATA", "."), "unseen")
TOPICS = srsly.read_json(UNSEEN / "topics.json")
TOPIC_SETS = ("restaurants", "laptops", "hotels", "phones", "books", "clothing")
TERM_SETS = ("restaurants", "laptop-terms", "hotels", "books", "clothing")
SEMEVAL_2014 = ("restaurants", "laptop-terms")
OTHERS = {
    "restaurants-es": "Spanish restaurants",
    "phones/vi": "Vietnamese phones",
    "phones/zh": "Chinese phones",
}
SIDES = ("positive", "negative")


def read_sets(names, split):
    """Hotels have no dev set."""
    paths = {name: UNSEEN / f"{name}.{split}.jsonl" for name in names}
    return {n: read_labelled(p).records for n, p in paths.items() if p.exists()}


def f1(gold, found):
    return 200 * len(gold & found) / (len(gold) + len(found))


def topic_f1(records, predictions):
    """Micro-F1 over (text, topic, polarity), less the gold's conflicts."""
    gold, found = (
        {
            (i, category_name(item), item["polarity"])
            for i, record in enumerate(side)
            for item in record["categories"]
            if item["polarity"]
        }
        for side in (records, predictions)
    )
    undecided = {label[:2] for label in gold if label[2] == CONFLICT}
    return f1(*({x for x in side if x[:2] not in undecided} for side in (gold, found)))


def read_translated_phones(lang, split):
    """M-ABSA's phone reviews, with their categories mapped as `phones` is."""
    records = []
    path = UNSEEN.parent / "m-absa" / "phone" / lang / f"{split}.txt"
    for line in path.read_text("utf-8").splitlines():
        text, _, labels = line.rpartition("####")
        # Some lines are not valid Python literals.
        found = re.findall(r"'([^',]+#[^',]+)', *'(\w+)'", labels)
        items = [
            {"entity": topic, "polarity": polarity}
            for category, polarity in found
            for topic, pattern in TOPICS["phones"].items()
            if re.fullmatch(pattern, category.lower())
        ]
        records.append({"text": text, "categories": items})
    return records


def score_topics(nlp, sets):
    scores = {}
    for name, records in sets.items():
        nlp.get_pipe("absa_categories").set_topics(list(TOPICS[name.partition("/")[0]]))
        docs = nlp.pipe(record["text"] for record in records)
        scores[name] = topic_f1(records, [doc._.absa for doc in docs])
    return {**scores, "mean": fmean(scores.values())}


def score_terms(nlp, split):
    accuracy, gold, found = {}, set(), {}
    for name, records in read_sets(TERM_SETS, split).items():
        records = [{"text": r["text"], "terms": r["terms"]} for r in records]
        scores, examples = evaluate(nlp, records)
        accuracy[name] = 100 * scores["absa_term_acc"]
        for i, example in enumerate(examples if name in SEMEVAL_2014 else ()):
            labels = {offsets(t): t["polarity"] for t in records[i]["terms"]}
            gold |= {(name, i, *x) for x in labels.items() if x[1] != CONFLICT}
            found |= {
                (name, i, offsets(term), term["polarity"]): term["score"]
                for term in example.predicted._.absa["terms"]
                if not term.get("queried") and labels.get(offsets(term)) != CONFLICT
            }
    return {
        "Term and polarity F1, Rest14 and Lap14": f1(gold, set(found)),
        "Polarity accuracy, mean of the term sets": fmean(accuracy.values()),
        "Calibration error of term scores": calibration_error(found, gold),
    }


def calibration_error(scores, gold):
    """The gap between score and accuracy, averaged over ten bins by their size."""
    values = numpy.array(list(scores.values()))
    gaps = values - [label in gold for label in scores]
    bins = (values * 10).astype(int).clip(max=9)
    return 100 * abs(numpy.bincount(bins, gaps)).sum() / len(values)


def false_alarms(nlp, split):
    """Rest16's sentences with no opinion that get praise or a complaint."""
    is_test = split == "test"
    records = (
        load_test_records("rest16")
        if is_test
        else load_dataset("rest16").splits["train"]
    )
    texts = [record["text"] for record in records if not record["triples"]]
    results = [doc._.absa for doc in nlp.pipe(texts)]

    def share(*keys):
        return 100 * fmean(
            any(item["polarity"] in SIDES for key in keys for item in result[key])
            for result in results
        )

    return {
        "Opinion-free sentences given a side by a triple, %": share("triples"),
        "Opinion-free sentences given a side by a triple or term, %": share(
            "triples", "terms"
        ),
    }


def score_constructions(nlp, path):
    """Right if each listed term is found with its polarity, and no term or triple
    takes a side that the list does not."""
    cases, wrong = list(srsly.read_jsonl(path)), []
    for case, doc in zip(cases, nlp.pipe(case["text"] for case in cases)):
        terms = {(term.span.text, term.polarity) for term in doc._.absa_terms}
        sides = {item.polarity for item in doc._.absa_terms + doc._.absa_triples}
        allowed = {"neutral", *(polarity for _, polarity in case["terms"])}
        if not (set(map(tuple, case["terms"])) <= terms and sides <= allowed):
            wrong.append(case["kind"])
            print("wrong:", repr(doc.text), terms, sides)
    return 100 * (1 - len(wrong) / len(cases))


def measure(nlp, split, constructions):
    topics = score_topics(nlp, read_sets(TOPIC_SETS, split))
    figures = {"Topic and polarity F1, mean of the English sets": topics.pop("mean")}
    figures |= {f"… {name}": score for name, score in topics.items()}
    figures |= score_terms(nlp, split) | false_alarms(nlp, split)
    if constructions:
        figures["Hard constructions right, %"] = score_constructions(nlp, constructions)
    if nlp.lang == "xx":
        sets = read_sets(["restaurants-es"], split)
        for lang in ("vi", "zh"):
            sets[f"phones/{lang}"] = read_translated_phones(lang, split)
        scores = score_topics(nlp, sets)
        figures |= {f"Topic and polarity F1, {x}": scores[n] for n, x in OTHERS.items()}
    return figures


def main():
    parser = argparse.ArgumentParser(usage=__doc__)
    parser.add_argument("pipeline")
    parser.add_argument("--split", choices=("dev", "test"), default="dev")
    parser.add_argument("--constructions", type=Path)
    parser.add_argument("--int8", action="store_true", help="as after `optimize`")
    args = parser.parse_args()
    nlp = spacy_absa.load(args.pipeline)
    if args.int8:
        quantize(nlp)
    figures = measure(nlp, args.split, args.constructions)
    if args.split == "dev":
        print(*(f"{x:5.1f} {name}" for name, x in figures.items()), sep="\n")
    elif args.int8:
        headline = {k: x for k, x in figures.items() if not k.startswith("…")}
        save("no-labels-int8", f"`{args.pipeline}`", headline)
    else:
        save("no-labels", f"`{args.pipeline}`", figures)


if __name__ == "__main__":
    main()
