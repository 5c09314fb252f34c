"""How Thinc runs, updates and saves the PyTorch modules."""

import copy
from functools import cache, partial
from typing import Any

import safetensors.torch
import srsly
import torch
from spacy_transformers.data_classes import HFObjects
from spacy_transformers.layers.hf_shim import HFShim
from thinc.api import Optimizer, PyTorchShim, get_torch_default_device
from torch import Tensor, nn
from transformers.initialization import no_init_weights

from ..nn.adapters import add_adapters, merged
from ..nn.cpu import adapt_to_cpu
from ..nn.network import Labels, Network
from ..nn.packed import PackedEncoder, can_pack
from .pretrained import load_pretrained
from .wordpieces import WordpieceSplitter


@cache
def has_bfloat16(device_type: str) -> bool:
    """Whether the hardware has bf16 instructions. Emulation is slower than fp32."""
    if device_type == "cuda":
        return torch.cuda.is_bf16_supported(including_emulation=False)
    capabilities = torch.cpu.get_capabilities()
    return device_type == "cpu" and any(
        capabilities.get(name) for name in ("avx512_bf16", "amx_bf16")
    )


def _step(shim: PyTorchShim, optimizer: Optimizer, *, pretrained: bool) -> None:
    if hasattr(optimizer, "step_module"):
        optimizer.step_module(shim._model, pretrained=pretrained)
    else:
        PyTorchShim.finish_update(shim, optimizer)


def _set_mode(module: nn.Module, is_train: bool) -> nn.Module:
    if module.training != is_train:
        module.train(is_train)
    return module


class NetworkShim(PyTorchShim):
    """A network whose size depends on the labels, so it is built late."""

    def __init__(self, build: partial[Network]) -> None:
        super().__init__(None)
        self._build = build

    @property
    def labels(self) -> Labels | None:
        return self.cfg.get("labels")

    @property
    def network_type(self) -> type[Network]:
        return self._build.func  # type: ignore[return-value]

    def network(self, is_train: bool) -> Any:
        return _set_mode(self._model, is_train)

    def build(self, token_width: int, labels: Labels) -> None:
        self.cfg = {"token_width": token_width, "labels": labels}
        self._model = self._build(token_width, labels).to(get_torch_default_device())

    def resize(self, labels: Labels) -> None:
        trained = self._model
        self.build(self.cfg["token_width"], labels)
        self._model.inherit(trained)

    def finish_update(self, optimizer: Optimizer) -> None:
        _step(self, optimizer, pretrained=False)
        self._model.after_step()

    def to_bytes(self) -> bytes:
        state = self._model.state_dict() if self.labels else {}
        weights = safetensors.torch.save(state)
        return srsly.msgpack_dumps({"config": self.cfg, "weights": weights})

    def from_bytes(self, bytes_data: bytes) -> "NetworkShim":
        message: Any = srsly.msgpack_loads(bytes_data)
        if message["config"]:
            self.build(**message["config"])
            self._model.load_state_dict(safetensors.torch.load(message["weights"]))
        return self


class EncoderShim(HFShim):
    """A Hugging Face encoder that uses bf16 where the hardware has it.

    The weights that are updated and saved stay fp32, and a bf16 copy does the work.
    Autocast would convert every weight on every call, which doubles the time.
    """

    def __init__(
        self, mixed_precision: bool, freeze_embeddings: bool, adapter_rank: int | None
    ) -> None:
        super().__init__(HFObjects(None, None, None), grad_scaler_config={})
        self.mixed_precision = mixed_precision
        self.freeze_embeddings = freeze_embeddings
        self.adapter_rank = adapter_rank
        self.splitter: WordpieceSplitter | None = None
        self._adapted: Any = None
        self._half_copy: nn.Module | None = None
        self._packed_copy: PackedEncoder | None = None
        self._is_changing = False

    def __getstate__(self) -> dict[str, Any]:
        return {**self.__dict__, "_packed_copy": None}

    @property
    def transformer(self) -> Any:
        return self._model

    def load_pretrained(self, name: str) -> None:
        self._hfmodel = load_pretrained(name)
        self._model = self._hfmodel.transformer
        self._prepare()

    def to_bytes(self) -> bytes:
        """Adapters are saved merged, so that what loads is an ordinary encoder."""
        plain = copy.copy(self)
        if self._adapted is not None:
            plain._model = merged(self._adapted)
        return HFShim.to_bytes(plain)

    def from_bytes(self, bytes_data: bytes) -> "EncoderShim":
        with no_init_weights():
            super().from_bytes(bytes_data)
        if self._model is not None:
            self._prepare()
        return self

    def _prepare(self) -> None:
        self._model.get_input_embeddings().requires_grad_(not self.freeze_embeddings)
        if self.device.type == "cpu":
            adapt_to_cpu(self._model)
        self.splitter = WordpieceSplitter(self._hfmodel.tokenizer.backend_tokenizer)
        self._half_copy = self._packed_copy = self._adapted = None
        self._is_changing = False

    def switch_off_dropout(self) -> None:
        for layer in self._model.modules():
            if isinstance(layer, nn.Dropout):
                layer.p = 0.0
        self._half_copy = None

    def encode(self, ids: Tensor, mask: Tensor, is_train: bool) -> Tensor:
        """[b, t] -> [b, t, width]"""
        model = self._model
        is_half = self.mixed_precision and has_bfloat16(ids.device.type)
        if is_train:
            # Packing the weights again after each step would cost more than it saves.
            self._is_changing, self._packed_copy = True, None
        if (
            ids.is_cpu
            and not (self._packed_copy or self._is_changing)
            and can_pack(model)
        ):
            dtype = torch.bfloat16 if is_half else torch.float32
            self._packed_copy = PackedEncoder(model, dtype)
        if self._packed_copy is not None:
            return self._packed_copy(ids, mask)
        if is_train and self.adapter_rank and self._adapted is None:
            self._adapted = add_adapters(model, self.adapter_rank)
            self._half_copy = None
        if is_half:
            if self._half_copy is None:
                self._half_copy = copy.deepcopy(model).bfloat16()
            model = self._half_copy
        return _set_mode(model, is_train)(ids, mask).last_hidden_state

    @torch.no_grad()
    def finish_update(self, optimizer: Optimizer) -> None:
        halves = self._half_copy.parameters() if self._half_copy else ()
        pairs: list[tuple[Any, Any]] = [
            (full, half)
            for full, half in zip(self._model.parameters(), halves)
            if half.grad is not None
        ]
        for full, half in pairs:
            # The buffers are kept, as fresh memory costs a page fault every 4 KB.
            buffer = torch.empty_like(full) if full.grad is None else full.grad
            full.grad = buffer.copy_(half.grad)
            half.grad.zero_()
        _step(self, optimizer, pretrained=True)
        for full, half in pairs:
            half.copy_(full)
