"""Fetches the pretrained encoder that a ready-made pipeline's adapters belong to."""

import hashlib
from pathlib import Path

from huggingface_hub import snapshot_download, try_to_load_from_cache

WEIGHTS = "model.safetensors"
_FILES = (
    WEIGHTS,
    "config.json",
    "tokenizer.json",
    "tokenizer_config.json",
    "special_tokens_map.json",
)


def fetch_encoder(name: str, revision: str) -> Path:
    """Its folder in Hugging Face's cache. Only a missing file needs the network."""
    cached = [try_to_load_from_cache(name, file, revision=revision) for file in _FILES]
    if all(isinstance(path, str) for path in cached):
        return Path(str(cached[0])).parent
    try:
        folder = snapshot_download(name, revision=revision, allow_patterns=[*_FILES])
    except Exception as error:  # The HTTP library's errors share no base with OSError.
        raise OSError(
            f"Could not download the encoder {name}, which a ready-made pipeline needs "
            "once. Check the network, or load the pipeline on another machine and "
            f"copy it here with nlp.to_disk().\nCause: {error}"
        ) from error
    return Path(str(folder))


def checksum(folder: Path) -> str:
    with (folder / WEIGHTS).open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def check_encoder(folder: Path, expected: str) -> None:
    if checksum(folder) != expected:
        raise ValueError(
            f"{folder / WEIGHTS} is not the encoder that this pipeline was trained on: "
            f"its checksum differs. Delete {folder.parent.parent} to download it again."
        )
