"""The exports of Label Studio, doccano and Prodigy."""

import re
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any, NamedTuple

from ...records import Item
from ..tables.rows import Row
from .gathering import Gatherer
from .labels import LabelledFile, Notes, Problems
from .tasks import Task, add_task, split_name
from .utf16 import to_code_points

Json = dict[str, Any]

# In Label Studio: the choices that hold topics, and the data that lists them all.
TOPIC_CONTROL = "topic"
TOPIC_LIST = "topics"
_GENERIC_CONTROL = re.compile("sentiment|polarity|label|choice|class|^$", re.IGNORECASE)
_DOCCANO_KEYS = ("label", "labels", "entities", "cats")
# Prodigy's yes-or-no questions, which are about one label and not the whole text.
_BINARY_VIEWS = ("ner", "spans", "classification")


class Tool(NamedTuple):
    name: str
    wrote: Callable[[Json], bool]
    tasks: Callable[[Json, Notes], Iterator[Task]]
    counts_utf16: bool = False


def find_tool(rows: list[Row]) -> Tool | None:
    return next((t for t in _TOOLS if any(t.wrote(row.cells) for row in rows)), None)


def read_export(path: Path, rows: list[Row], unit: str, tool: Tool) -> LabelledFile:
    """`unit` is what the rows' numbers count, such as "line"."""
    result, gatherer = LabelledFile(), Gatherer()
    # Offsets are recounted for the whole file at once, before any is checked.
    parsed = [_tasks(row, tool, result.notes) for row in rows]
    tasks = [task for own, _ in parsed for task in own]
    spans = [(task.text, list(task.spans.values())) for task in tasks]
    to_code_points(spans, result.notes, usual=tool.counts_utf16)
    with Problems(path) as problems:
        for row, (own, error) in zip(rows, parsed):
            with problems.at(f"{unit} {row.number}"):
                if error:
                    raise ValueError(error)
                for task in own:
                    add_task(gatherer, task, result.notes)
    if not tasks:
        raise ValueError(
            f"{path} has no accepted or submitted annotation. Label its texts in "
            f"{tool.name}, and export them from there."
        )
    result.records = gatherer.records(result.notes)
    return result


def _tasks(row: Row, tool: Tool, notes: Notes) -> tuple[list[Task], str | None]:
    """A row's tasks, or what is wrong with it."""
    try:
        return [] if row.error else list(tool.tasks(row.cells, notes)), row.error
    except ValueError as error:
        return [], str(error)
    except KeyError as error:
        return [], f"it lacks the key {error}, which {tool.name} writes."
    except (TypeError, AttributeError, IndexError):
        return [], f"it is not laid out as {tool.name} writes it."


def _mark(task: Task, start: Any, end: Any, names: list[str]) -> tuple[Any, Any]:
    """Add names to the span at these offsets, and give its key."""
    span = task.spans.setdefault(
        (start, end), {"start": start, "end": end, "names": []}
    )
    span["names"] += names
    return start, end


def _is_label_studio(raw: Json) -> bool:
    has_results = not raw.keys().isdisjoint(("annotations", "predictions"))
    return (has_results and isinstance(raw.get("data"), dict)) or (
        {"annotation_id", "annotator", "lead_time"} <= raw.keys()
    )


def _label_studio_tasks(raw: Json, notes: Notes) -> Iterator[Task]:
    if "annotation_id" in raw:
        raise ValueError("JSON-MIN does not tell labels from data. Export as JSON.")
    done = [a for a in raw.get("annotations", ()) if not a.get("was_cancelled")]
    notes["tasks that were skipped or not annotated, left out"] += not done
    for annotation in [a for a in done if a.get("ground_truth")] or done:
        results = annotation["result"]
        task = Task(_label_studio_text(raw["data"], results))
        keys = {}
        for result in results:
            if result["type"] != "relation":
                keys[result.get("id")] = _add_result(task, result, notes)
        for result in results:
            if result["type"] == "relation":
                one, other = keys.get(result["from_id"]), keys.get(result["to_id"])
                task.relations.append((one, other, list(result.get("labels") or ())))
        if isinstance(listed := raw["data"].get(TOPIC_LIST), dict):
            task.known_topics = [name.strip() for name in listed.get("names", ())]
        yield task


def _label_studio_text(data: Json, results: list[Item]) -> Any:
    """The export does not say which field was shown, but results name its tag."""
    targets = {result["to_name"] for result in results if "to_name" in result}
    if len(targets) > 1:
        raise ValueError("it labels several fields. Put one text in each task.")
    for key in (*targets, "text", "review", "sentence", "comment"):
        if key in data:
            return data[key]
    texts = [value for value in data.values() if isinstance(value, str)]
    if len(texts) != 1:
        raise ValueError("it is not clear which field was labelled. Name it `text`.")
    return texts[0]


def _add_result(task: Task, result: Item, notes: Notes) -> tuple[Any, Any] | None:
    kind, value = result["type"], result["value"]
    if kind not in ("labels", "choices", "taxonomy"):
        notes[f"results of the type {kind!r}, ignored"] += 1
        return None
    names = ["#".join(x) if kind == "taxonomy" else x for x in value[kind]]
    if "start" in value:
        key = _mark(task, value["start"], value["end"], names)
        # It spells out the line breaks of a span's words.
        if (words := value.get("text")) and "\\n" not in words:
            task.spans[key]["text"] = words
        return key
    control = result.get("from_name", "")
    if control == TOPIC_CONTROL and all(all(split_name(name)) for name in names):
        task.topics += names
    elif _GENERIC_CONTROL.search(control):
        task.choices += names
    else:
        # One question for each category, which is answered with a polarity.
        task.choices += [
            name if split_name(name).category else f"{control}: {name}"
            for name in names
        ]
    return None


def _is_prodigy(raw: Json) -> bool:
    return raw.get("answer") in ("accept", "reject", "ignore")


def _prodigy_tasks(raw: Json, notes: Notes) -> Iterator[Task]:
    if raw.get("answer") != "accept":
        notes["answers other than `accept`, left out"] += 1
        return
    is_classified = "label" in raw and raw.keys().isdisjoint(("spans", "accept"))
    is_binary = is_classified or raw.get("_view_id") in _BINARY_VIEWS
    task = Task(raw["text"], complete=not is_binary)

    def mark(span: Item) -> tuple[Any, Any]:
        names = [span["label"]] if span.get("label") else []
        return _mark(task, span["start"], span["end"], names)

    for span in raw.get("spans") or ():
        if span.get("answer", "accept") == "accept":
            task.spans[mark(span)]["text"] = span.get("text")
    for relation in raw.get("relations") or ():
        one, other = mark(relation["head_span"]), mark(relation["child_span"])
        task.relations.append((one, other, [relation["label"]]))
    options = {option["id"]: option.get("text") for option in raw.get("options", ())}
    for choice in [raw["label"]] if is_classified else raw.get("accept") or ():
        task.choices.append(choice if isinstance(choice, str) else options[choice])
    yield task


def _is_doccano(raw: Json) -> bool:
    return any(isinstance(raw.get(key), list) for key in _DOCCANO_KEYS)


def _doccano_tasks(raw: Json, notes: Notes) -> Iterator[Task]:
    # Some versions call the text `data`.
    task = Task(raw["data"] if "text" not in raw and "data" in raw else raw["text"])
    keys = {}
    lists = [raw[key] for key in _DOCCANO_KEYS if isinstance(raw.get(key), list)]
    if not lists:
        raise KeyError("label")
    for label in (label for labels in lists for label in labels):
        match label:
            case str():
                task.choices.append(label)
            case [start, end, name]:
                _mark(task, start, end, [name])
            case _:
                start, end = label["start_offset"], label["end_offset"]
                keys[label.get("id")] = _mark(task, start, end, [label["label"]])
    for relation in raw.get("relations") or ():
        one, other = keys.get(relation["from_id"]), keys.get(relation["to_id"])
        task.relations.append((one, other, [relation["type"]]))
    yield task


_TOOLS = (
    Tool("Label Studio", _is_label_studio, _label_studio_tasks),
    Tool("Prodigy", _is_prodigy, _prodigy_tasks),
    Tool("doccano", _is_doccano, _doccano_tasks, counts_utf16=True),
)
