from importlib.util import find_spec
from typing import Any

from spacy.language import Language

from ..heads import ENCODER
from ..models.onnx import NEEDS_EXTRA
from ..models.shims import EncoderShim


def quantize(nlp: Language) -> None:
    """Replace the pipeline's encoder with its int8 ONNX export."""
    if not all(map(find_spec, ("onnxruntime", "onnxscript"))):
        raise ValueError(f"{NEEDS_EXTRA}: pip install onnxruntime onnxscript.")
    from ..nn.int8 import export_int8

    trained: Any = dict(nlp.pipeline).get(ENCODER)
    if trained is None or not isinstance(trained.model.shims[0], EncoderShim):
        raise ValueError(
            f"Only a pipeline with an unoptimised {ENCODER!r} can be optimised."
        )
    shim: Any = trained.model.shims[0]
    graph = export_int8(shim.transformer)
    settings = nlp.config.interpolate()["components"][ENCODER]["model"]
    model = {key: settings[key] for key in shim.settings if key != "name"}
    model["@architectures"] = "spacy-absa.OnnxTransformer.v1"
    optimized: Any = nlp.replace_pipe(ENCODER, ENCODER, config={"model": model})
    optimized.model.shims[0].load(graph, shim.splitter.tokenizer.to_str())
    optimized.model.set_dim("nO", trained.model.get_dim("nO"))
    optimized.model.attrs["revision"] = trained.model.attrs["revision"]
    nlp.meta["requirements"] = ["onnxruntime>=1.32,<2"]
