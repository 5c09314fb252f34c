"""Chooses and saves `model-best`.

spaCy's own saving keeps untrained weights at step 0, and deletes one `model-best`
before it writes the next, so an interruption could leave nonsense or nothing.
"""

import math
from pathlib import Path

from spacy.language import Language
from spacy.training.loop import create_before_to_disk_callback
from spacy.util import registry

from ..files import replacing_directory

# On fewer dev texts, the checkpoint with the best score is mostly the luckiest.
MIN_DEV_TEXTS = 100


class Checkpoints:
    def __init__(
        self, nlp: Language, path: Path, *, keep_paths: bool, keep_last: bool
    ) -> None:
        self.nlp = nlp
        self.path = path
        self.keep_paths = keep_paths
        self.keep_last = keep_last
        self.best_score = -math.inf
        block = nlp.config["training"]["before_to_disk"]
        callback = registry.resolve({"callback": block})["callback"]
        self.before_to_disk = create_before_to_disk_callback(callback)

    def offer(self, step: int, score: float) -> None:
        if step and (self.keep_last or score >= self.best_score):
            self.best_score = score
            self._save(self.before_to_disk(self.nlp))

    def _save(self, nlp: Language) -> None:
        with replacing_directory(self.path) as directory:
            nlp.to_disk(directory)
            if not self.keep_paths:
                config = nlp.config.copy()
                config["paths"] |= {"train": None, "dev": None}
                config.to_disk(directory / "config.cfg", interpolate=False)
