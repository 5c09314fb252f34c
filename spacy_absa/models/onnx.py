"""The encoder as an int8 graph on ONNX Runtime. It predicts, and cannot be trained."""

import os
from types import ModuleType
from typing import Any, Literal

import srsly
import torch
from spacy.util import registry
from thinc.api import Model
from thinc.shims import Shim
from tokenizers import Tokenizer
from torch import Tensor

from ..text.segmenter import Segmenter
from .encoder import wrap_encoder
from .wordpieces import WordpieceSplitter

NEEDS_EXTRA = "Optimised pipelines need the `onnx` extra of spacy-absa"


@registry.architectures("spacy-absa.OnnxTransformer.v1")
def build_onnx_transformer(
    segmenter: Segmenter,
    window: int,
    max_batch_items: int | None,
    lowercase: bool,
    pooling: Literal["mean", "cls"],
) -> Model:
    """What `spacy-absa optimize` turns `spacy-absa.Transformer.v1` into."""
    return wrap_encoder(
        OnnxShim(),
        segmenter=segmenter,
        window=window,
        max_batch_items=max_batch_items,
        lowercase=lowercase,
        pooling=pooling,
    )


def import_runtime() -> ModuleType:
    try:
        import onnxruntime
    except ImportError:
        raise ValueError(f"{NEEDS_EXTRA}: pip install onnxruntime.") from None
    return onnxruntime


class OnnxShim(Shim):
    def __init__(self) -> None:
        super().__init__(None)
        self.splitter: WordpieceSplitter | None = None
        # By process, as a session's threads do not survive a fork.
        self._sessions: dict[int, Any] = {}

    def __getstate__(self) -> dict[str, Any]:
        return {**self.__dict__, "_sessions": {}}

    def load(self, graph: bytes, tokenizer: str) -> None:
        import_runtime()
        self._model = graph
        self.splitter = WordpieceSplitter(Tokenizer.from_str(tokenizer))
        self._sessions = {}

    def encode(self, ids: Tensor, mask: Tensor, is_train: bool) -> Tensor:
        if is_train:
            raise ValueError(
                "An optimised pipeline cannot be trained. Train the one that it was "
                "made from, and run `spacy-absa optimize` again."
            )
        if os.getpid() not in self._sessions:
            self._sessions[os.getpid()] = self._start_session()
        inputs = {"ids": ids.cpu().numpy(), "mask": mask.cpu().numpy()}
        (hidden,) = self._sessions[os.getpid()].run(None, inputs)
        return torch.from_numpy(hidden).to(ids.device)

    def _start_session(self) -> Any:
        runtime = import_runtime()
        runtime.disable_telemetry_events()
        options = runtime.SessionOptions()
        options.intra_op_num_threads = torch.get_num_threads()
        # Spinning threads would hold the cores while the heads run.
        options.add_session_config_entry("session.force_spinning_stop", "1")
        if not any(map(torch.cpu.get_capabilities().get, ("avx512_vnni", "avx_vnni"))):
            # Slower, but without VNNI the fast int8 sums overflow on x86.
            options.add_session_config_entry("session.x64quantprecision", "1")
        return runtime.InferenceSession(
            self._model,
            options,
            providers=["CPUExecutionProvider"],
            # The fused operator is several times slower than its two parts.
            disabled_optimizers=["SkipLayerNormFusion"],
        )

    def to_bytes(self) -> bytes:
        assert self.splitter is not None
        tokenizer = self.splitter.tokenizer.to_str()
        return srsly.msgpack_dumps({"graph": self._model, "tokenizer": tokenizer})

    def from_bytes(self, data: bytes) -> "OnnxShim":
        message: Any = srsly.msgpack_loads(data)
        self.load(**message)
        return self
