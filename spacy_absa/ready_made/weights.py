"""A pipeline less its pretrained encoder: a config, and fp16 adapters and heads."""

import zlib
from pathlib import Path
from typing import Any

import safetensors.torch
import srsly
from spacy.language import Language
from spacy.util import load_config, load_model_from_config
from torch import Tensor
from transformers import AutoModel

from ..heads import ENCODER
from ..nn.adapters import apply_adapters, extract_adapters
from .encoders import check_encoder, checksum, fetch_encoder

WEIGHTS = "weights.safetensors"
_META_KEYS = ("name", "version", "description", "license", "notes", "absa_languages")


def pack(nlp: Language, folder: Path, rank: int) -> None:
    """`nlp` was trained from an encoder on the hub, with adapters whose ranks add up
    to `rank`."""
    config = nlp.config.copy()
    config["paths"] |= {"train": None, "dev": None}
    config["training"]["logger"] = {"@loggers": "spacy-absa.Logger.v1"}
    settings = config["components"][ENCODER]["model"]
    base = fetch_encoder(settings["name"], "main")
    encoder: Any = nlp.get_pipe(ENCODER)
    weights = {
        ENCODER: extract_adapters(
            AutoModel.from_pretrained(base, dtype="float32"),
            encoder.model.shims[0].transformer,
            rank,
        )
    }
    # Training on from it changes the whole encoder, which needs no extra.
    settings["adapter_rank"] = None
    heads = {}
    for name, head in _heads(nlp):
        shim = head.model.shims[0]
        weights[name] = shim.network(False).state_dict()
        heads[name] = {"cfg": head.cfg, "network": shim.cfg}
    flat = {
        f"{name}.{key}": tensor.half().contiguous()
        for name, own in weights.items()
        for key, tensor in own.items()
    }
    folder.mkdir(parents=True, exist_ok=True)
    (folder / WEIGHTS).write_bytes(safetensors.torch.save(flat))
    config.to_disk(folder / "config.cfg", interpolate=False)
    contents = {
        "meta": {key: nlp.meta[key] for key in _META_KEYS},
        "encoder": {"revision": base.name, "sha256": checksum(base)},
        "heads": heads,
    }
    srsly.write_json(folder / "contents.json", contents)


def unpack(folder: Path) -> Language:
    """An ordinary pipeline, with the adapters merged into its encoder."""
    config = load_config(folder / "config.cfg")
    contents: Any = srsly.read_json(folder / "contents.json")
    name = config["components"][ENCODER]["model"]["name"]
    base = fetch_encoder(name, contents["encoder"]["revision"])
    check_encoder(base, contents["encoder"]["sha256"])
    data = (folder / WEIGHTS).read_bytes()
    weights = safetensors.torch.load(data)

    nlp = load_model_from_config(config, meta=contents["meta"], auto_fill=True)
    encoder: Any = nlp.get_pipe(ENCODER)
    shim = encoder.model.shims[0]
    shim.load_pretrained(str(base))
    shim.transformer.config.name_or_path = name
    apply_adapters(shim.transformer, _part(weights, ENCODER))
    encoder.model.set_dim("nO", shim.transformer.config.hidden_size)
    encoder.model.attrs["revision"] = f"{zlib.crc32(data):08x}"
    for name, head in _heads(nlp):
        head.cfg = contents["heads"][name]["cfg"]
        shim = head.model.shims[0]
        shim.build(**contents["heads"][name]["network"])
        shim.network(False).load_state_dict(_part(weights, name))
        encoder.find_listeners(head)
    return nlp


def _heads(nlp: Language) -> list[tuple[str, Any]]:
    return [(name, pipe) for name, pipe in nlp.pipeline if name != ENCODER]


def _part(weights: dict[str, Tensor], component: str) -> dict[str, Tensor]:
    prefix = f"{component}."
    return {
        k.removeprefix(prefix): x for k, x in weights.items() if k.startswith(prefix)
    }
