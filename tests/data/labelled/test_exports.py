import json

import pytest

from spacy_absa.data.labelled.formats import read_labelled
from spacy_absa.data.tables.reading import read_table

TEXT = "Cold soup, kind staff."
EMOJI = "😀😀 Lovely soup and rice."


@pytest.fixture
def read_dicts(read_content):
    return lambda *records: read_content("\n".join(map(json.dumps, records)), "x.jsonl")


def region(start, end, *labels, kind="labels", text=TEXT, control="label"):
    value = {"start": start, "end": end, "text": text[start:end], kind: list(labels)}
    names = {"id": f"r{start}", "from_name": control, "to_name": "text"}
    return {**names, "type": kind, "value": value}


def choices(control, *names):
    value = {"choices": list(names)}
    return {"from_name": control, "to_name": "text", "type": "choices", "value": value}


def task(*results, text=TEXT, **annotation):
    annotations = [{"result": list(results), "was_cancelled": False, **annotation}]
    return {"id": 1, "data": {"text": text}, "annotations": annotations}


def test_label_studio_reads_only_what_was_submitted(read_dicts, in_words):
    guess = {
        "data": {"text": "Odd."},
        "predictions": [{"result": [region(0, 3, "neg")]}],
    }
    read = read_dicts(
        task(region(5, 9, "Negative"), region(16, 21, "POS")),
        task(text="We came by tram."),
        task(text="Skipped.", was_cancelled=True),
        {**guess, "annotations": []},
    )
    labelled, empty = read.records
    assert in_words(labelled, "terms") == [("soup", "negative"), ("staff", "positive")]
    assert empty == {"text": "We came by tram.", "terms": []}
    assert +read.notes == {"tasks that were skipped or not annotated, left out": 2}
    with pytest.raises(ValueError, match="no accepted or submitted annotation"):
        read_dicts(guess)


def test_label_studio_ground_truth_settles_a_disagreement(read_dicts, in_words):
    both = task(region(5, 9, "negative"))
    both["annotations"] += task(region(5, 9, "neutral"))["annotations"]
    assert in_words(read_dicts(both).records[0], "terms") == [("soup", "conflict")]
    both["annotations"][1]["ground_truth"] = True
    assert in_words(read_dicts(both).records[0], "terms") == [("soup", "neutral")]


def test_label_studio_choices_of_a_region_and_relations(read_dicts, in_words):
    (record,) = read_dicts(
        task(
            {"type": "relation", "from_id": "r0", "to_id": "r5", "direction": "right"},
            region(5, 9, "Food"),
            region(5, 9, "Negative", kind="choices", control="sentiment"),
            region(0, 4, "Opinion"),
        )
    ).records
    assert in_words(record, "opinions") == [("soup", "Cold", "Food", "negative")]


@pytest.mark.parametrize(
    "results",
    [
        [choices("food", "Negative")],
        [choices("aspect", "food"), choices("sentiment", "Negative")],
        [choices("topic", "food"), choices("sentiment", "Negative")],
        [choices("category", "food: negative")],
        [{"type": "taxonomy", "value": {"taxonomy": [["food", "negative"]]}}],
    ],
)
def test_label_studio_categories_of_a_whole_text(read_dicts, in_words, results):
    (record,) = read_dicts(task(*results)).records
    assert in_words(record, "triples") == [("food", "negative")]


def test_label_studio_finds_the_labelled_field(read_dicts):
    named = task(region(5, 9, "negative")) | {"data": {"body": TEXT, "stars": 2}}
    assert read_dicts(named).records[0]["text"] == TEXT
    named["data"]["shop"] = "Leeds"
    with pytest.raises(ValueError, match="not clear which field"):
        read_dicts(named)


def test_label_studio_json_min_is_refused(read_dicts):
    brief = {"text": TEXT, "label": [], "annotator": 1, "annotation_id": 1}
    with pytest.raises(ValueError, match="Export as JSON"):
        read_dicts(brief | {"lead_time": 2.5})


@pytest.mark.parametrize(
    "name, category, polarity",
    [
        ("POSITIVE", None, "positive"),
        ("very_negative", None, "very negative"),
        ("ASPECT_NEG", None, "negative"),
        ("FOOD#QUALITY:neutral", "FOOD#QUALITY", "neutral"),
        ("FOOD#QUALITY#neutral", "FOOD#QUALITY", "neutral"),
        ("check-in - Negative", "check-in", "negative"),
        ("Food (positive)", "Food", "positive"),
        ("POS_food", "food", "positive"),
    ],
)
def test_names_of_labels(read_dicts, name, category, polarity, in_words):
    (record,) = read_dicts({"text": TEXT, "label": [[5, 9, name]]}).records
    assert in_words(record, "terms") == [("soup", polarity)]
    triples = in_words({"triples": []} | record, "triples")
    assert triples == ([(category, polarity)] if category else [])


def test_doccano_relations_and_categories(read_dicts, in_words):
    entities = [
        {"id": 7, "label": "aspect", "start_offset": 5, "end_offset": 9},
        {"id": 8, "label": "opinion", "start_offset": 0, "end_offset": 4},
    ]
    relations = [{"id": 1, "from_id": 7, "to_id": 8, "type": "NEG"}]
    linked, classified = read_dicts(
        {"text": TEXT, "entities": entities, "relations": relations, "Comments": []},
        {"data": "Too dear.", "label": ["price_negative"]},
    ).records
    assert in_words(linked, "opinions") == [("soup", "Cold", None, "negative")]
    assert in_words(classified, "triples") == [("price", "negative")]


@pytest.mark.parametrize("start", [10, 12])
def test_doccano_offsets_in_either_count(read_dicts, in_words, start):
    read = read_dicts({"text": EMOJI, "label": [[start, start + 4, "positive"]]})
    assert in_words(read.records[0], "terms") == [("soup", "positive")]


def test_doccano_counts_in_utf16_where_nothing_tells(read_dicts, in_words):
    read = read_dicts({"text": "😀屏幕很亮", "label": [[2, 4, "positive"]]})
    assert in_words(read.records[0], "terms") == [("屏幕", "positive")]
    assert "unclear, read as UTF-16" in next(iter(+read.notes))


def prodigy(answer="accept", **fields):
    return {"text": TEXT, "_input_hash": 1, "answer": answer, **fields}


def span(start, end, label):
    return {"start": start, "end": end, "token_start": 1, "label": label}


def test_prodigy_reads_accepted_answers_only(read_dicts, in_words):
    read = read_dicts(
        prodigy("reject", spans=[span(5, 9, "POSITIVE")]),
        prodigy("ignore", text="Odd."),
        prodigy(spans=[span(5, 9, "NEGATIVE")], _view_id="ner_manual"),
        prodigy(text="We came by tram.", _view_id="ner_manual"),
    )
    soup = {"start": 5, "end": 9, "polarity": "negative"}
    assert read.records == [
        {"text": TEXT, "terms": [soup]},
        {"text": "We came by tram.", "terms": []},
    ]
    assert +read.notes == {"answers other than `accept`, left out": 2}


def test_prodigy_yes_or_no_answers_are_partial(read_dicts, in_words):
    (record,) = read_dicts(
        prodigy(spans=[span(5, 9, "NEG")], _view_id="ner"),
        prodigy(label="STAFF_POSITIVE", _view_id="classification"),
    ).records
    assert in_words(record, "triples") == [("STAFF", "positive")]
    assert record["partial"] == ["terms", "triples"]


def test_prodigy_choices_and_relations(read_dicts, in_words):
    options = [{"id": 0, "text": "food: positive"}, {"id": 1, "text": "food: negative"}]
    relation = {"head_span": span(5, 9, "ASPECT"), "child_span": span(0, 4, None)}
    (record,) = read_dicts(
        prodigy(options=options, accept=[1]),
        prodigy(spans=[span(5, 9, "ASPECT")], relations=[relation | {"label": "NEG"}]),
    ).records
    assert in_words(record, "opinions") == [
        (None, None, "food", "negative"),
        ("soup", "Cold", None, "negative"),
    ]


def test_every_bad_record_is_reported(read_dicts):
    with pytest.raises(ValueError) as caught:
        read_dicts(
            {"text": TEXT, "label": [[5, 9, "FOOD"]]},
            {"text": TEXT, "label": [[5, 9, "neg"]]},
            {"text": TEXT, "label": [[5, 99, "neg"]]},
            {"text": TEXT, "label": [[5, 9, 3]]},
            {"text": TEXT, "label": [[5, 9]]},
            {"label": []},
        )
    expected = [
        "line 1: the labels ['FOOD'] do not give one polarity",
        "line 3: offsets 5-99 mark nothing",
        "line 4: the label 3 is not a name",
        "line 5: it is not laid out as doccano",
        "line 6: it lacks the key 'text'",
    ]
    for line, part in zip(str(caught.value).splitlines(), expected, strict=True):
        assert part in line


def test_a_label_studio_export_is_one_json_list(samples, in_words):
    labelled, empty = read_labelled(samples / "label-studio.json").records
    assert in_words(labelled, "terms") == [("crêpe", "negative")]
    assert in_words(labelled, "categories") == [
        ("food", "negative"),
        ("service", "positive"),
    ]
    assert in_words(empty, "categories") == [("food", None), ("service", None)]


@pytest.mark.parametrize(
    "name", ["label-studio.json", "doccano.jsonl", "prodigy.jsonl"]
)
def test_any_value_in_any_place_is_read_or_explained(samples, read_dicts, name):
    def slots(value):
        for key in value if isinstance(value, dict) else range(len(value)):
            yield value, key
            if isinstance(value[key], dict | list):
                yield from slots(value[key])

    records = [row.cells for row in read_table(samples / name)]
    for parent, key in [slot for record in records for slot in slots(record)]:
        original = parent[key]
        for parent[key] in (None, 3, "", "x", [], [[]], {}, {"a": 1}):
            try:
                assert read_dicts(*records).records
            except ValueError as error:
                assert "x.jsonl" in str(error)
        parent[key] = original
