"""The small pipeline that is taught: the teacher's heads on another encoder."""

import copy
from typing import Any

from spacy.language import Language
from spacy.training import Example
from spacy.util import load_model_from_config

from ..heads import ENCODER
from ..loading import load, ready_made_folder
from ..models.listener import Listener
from ..pipeline.base import AbsaPipe

ENGLISH_ENCODER = "sentence-transformers/all-MiniLM-L6-v2"
MULTILINGUAL_ENCODER = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
READY_MADE_STUDENT = "en-fast"
_READING_SETTINGS = ("segmenter", "window", "lowercase")


def heads_of(nlp: Language) -> dict[str, Any]:
    return {name: pipe for name, pipe in nlp.pipeline if isinstance(pipe, AbsaPipe)}


def check_teacher(teacher: Language) -> None:
    layers = [head.model.get_ref("tok2vec") for head in heads_of(teacher).values()]
    listens = bool(layers) and all(isinstance(x, Listener) for x in layers)
    if ENCODER not in teacher.pipe_names or not listens:
        raise ValueError(
            f"A teacher needs an {ENCODER!r}, and heads that listen to it. "
            f"This one has {', '.join(teacher.pipe_names) or 'no components'}."
        )


def make_student(teacher: Language, encoder: str | None = None) -> Language:
    """Without `encoder`, a teacher with the ready-made labels gets `en-fast`, which
    has learnt most of it already."""
    check_teacher(teacher)
    is_english = teacher.lang == "en"
    if encoder is None and is_english and ready_made_folder(READY_MADE_STUDENT):
        student = load(READY_MADE_STUDENT)
        if _outline(student) == _outline(teacher):
            return student
    default = ENGLISH_ENCODER if is_english else MULTILINGUAL_ENCODER
    return _blank_student(teacher, encoder or default)


def _outline(nlp: Language) -> list[Any]:
    """What a teacher and its student must have in common."""
    return [
        (name, head.model.shims[0].network_type, head.label_data, head.segmenter)
        for name, head in heads_of(nlp).items()
    ]


def _blank_student(teacher: Language, encoder: str) -> Language:
    config = teacher.config.interpolate()
    heads = heads_of(teacher)
    config["nlp"] |= {"pipeline": [ENCODER, *heads], "disabled": []}
    config["components"] = {n: config["components"][n] for n in (ENCODER, *heads)}
    settings = config["components"][ENCODER]["model"]
    config["components"][ENCODER]["model"] = {
        "@architectures": "spacy-absa.Transformer.v1",
        "name": encoder,
        **{key: settings[key] for key in _READING_SETTINGS},
    }
    student = load_model_from_config(config, auto_fill=True)
    doc = student.make_doc("sample")
    examples = [Example(doc, doc)]
    shared: Any = student.get_pipe(ENCODER)
    shared.initialize(lambda: examples, nlp=student)
    for name, head in heads_of(student).items():
        head.initialize(lambda: examples, labels=copy.deepcopy(heads[name].label_data))
    return student
