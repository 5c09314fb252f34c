"""Lets a head that was added with no model, and never trained, predict at once."""

import copy
from functools import cache
from typing import Any

from spacy.language import Language
from spacy.tokens import Doc
from spacy.util import registry
from thinc.api import get_torch_default_device

from ..heads import ENCODER
from ..loading import ready_made_folder
from ..models.listener import board


def has_default_model(nlp: Language, head: Any) -> bool:
    for name, pipe in nlp.components:
        if pipe is head:
            default = nlp.get_pipe_meta(name).default_config or {}
            filled = registry.fill({"model": default["model"]})
            return nlp.get_pipe_config(name)["model"] == filled["model"]
    return False


def with_ready_made_weights(head: Any, docs: list[Doc], lang: str | None) -> Any:
    """A stand-in for the head, with its settings, that can predict on these Docs.
    They are encoded here, unless another such head has done that."""
    lender = _lender("en" if lang == "en" else "xx", str(get_torch_default_device()))
    encoder: Any = lender.get_pipe(ENCODER)
    revision = encoder.model.attrs["revision"]
    if unread := [doc for doc in docs if board.find(doc, revision) is None]:
        encoder.set_annotations(unread, encoder.predict(unread))
    trained = next(pipe for _, pipe in lender.pipeline if isinstance(head, type(pipe)))
    stand_in = copy.copy(head)
    stand_in.model = trained.model  # type: ignore[attr-defined]
    stand_in.cfg = trained.cfg | head.cfg  # type: ignore[attr-defined]
    return stand_in


@cache
def _lender(name: str, device: str) -> Language:
    from ..ready_made.weights import unpack

    if (folder := ready_made_folder(name)) is None:
        raise ValueError(
            "There is no ready-made pipeline for this language. Train the component: "
            "`spacy-absa train DATA --output DIR`."
        )
    return unpack(folder)
