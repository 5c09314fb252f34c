"""Suggestions as Label Studio tasks, and the interface that shows them."""

import json
from collections.abc import Iterable
from pathlib import Path
from typing import Any
from xml.etree.ElementTree import Element, SubElement, indent, tostring

from ..data.labelled.exports import TOPIC_LIST
from ..data.labelled.tasks import Verdict, split_name
from ..records import Item
from .choice import Scheme, Suggestion


def check_polarities(polarities: Iterable[str]) -> None:
    for polarity in polarities:
        if split_name(polarity) != Verdict("", polarity):
            raise ValueError(
                f"The pipeline's polarity {polarity!r} could not be read back from "
                "Label Studio. Write a .xlsx or .csv file instead."
            )


def write_tasks(suggestions: list[Suggestion], scheme: Scheme, path: Path) -> None:
    # With it, an export also shows the topics that no text turned out to have.
    shared = {TOPIC_LIST: {"names": scheme.names}} if scheme.are_topics else {}
    tasks = [
        {
            "data": {"text": suggestion.text, **shared},
            "predictions": [
                {"model_version": "spacy-absa", "result": _results(suggestion, scheme)}
            ],
        }
        for suggestion in suggestions
    ]
    path.write_text(json.dumps(tasks, ensure_ascii=False, indent=1) + "\n", "utf-8")


def write_interface(scheme: Scheme, path: Path) -> None:
    view = Element("View")
    if scheme.has_terms:
        labels = SubElement(view, "Labels", name="term", toName="text")
        for polarity in scheme.polarities:
            SubElement(labels, "Label", value=polarity)
    SubElement(view, "Text", name="text", value="$text")
    if scheme.names:
        choices = SubElement(
            view, "Choices", name=scheme.kind, toName="text", choice="multiple"
        )
        for name in scheme.names:
            for polarity in scheme.polarities:
                SubElement(choices, "Choice", value=_choice(name, polarity))
    indent(view)
    path.write_text(tostring(view, "unicode") + "\n", "utf-8")


def _choice(name: str, polarity: str) -> str:
    return f"{name}: {polarity}"


def _results(suggestion: Suggestion, scheme: Scheme) -> list[Item]:
    def result(control: str, kind: str, **value: Any) -> Item:
        return {"from_name": control, "to_name": "text", "type": kind, "value": value}

    results = [
        result(
            "term",
            "labels",
            **{key: term[key] for key in ("start", "end", "text")},
            labels=[term["polarity"]],
        )
        for term in suggestion.terms
    ]
    if choices := [_choice(name, p) for name, p in suggestion.verdicts if p]:
        results.append(result(scheme.kind, "choices", choices=choices))
    return [{"id": f"r{number}", **own} for number, own in enumerate(results)]
