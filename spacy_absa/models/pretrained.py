"""Opens a Hugging Face encoder, and refuses one that could learn nothing."""

from functools import partial
from typing import Any

from spacy_transformers.data_classes import HFObjects
from spacy_transformers.layers.transformer_model import huggingface_from_pretrained
from tokenizers.pre_tokenizers import ByteLevel
from transformers import AutoModel, AutoTokenizer


class _NoKernels:
    """With kernels on, a GPU model fetches code from the hub when it changes mode."""

    from_pretrained = partial(AutoModel.from_pretrained, use_kernels=False)


def load_pretrained(name: str) -> HFObjects:
    try:
        _check_vocabulary(name)
        loaded = huggingface_from_pretrained(
            name, {"add_prefix_space": True}, {"dtype": "float32"}, model_cls=_NoKernels
        )
    except OSError as error:
        raise OSError(
            f"Could not load the encoder {name!r}. Check the name and the network. "
            f"To work offline, put the files of huggingface.co/{name} in a folder "
            "and give that folder as the encoder."
        ) from error
    # Byte-level tokenizers spell a word differently with no space before it.
    # RoBERTa's takes the setting above, and ModernBERT's ignores it.
    pre_tokenizer = loaded.tokenizer.backend_tokenizer.pre_tokenizer
    if isinstance(pre_tokenizer, ByteLevel):
        pre_tokenizer.add_prefix_space = True
    transformer: Any = loaded.transformer
    # A pytorch_model.bin can hold transposed views, which safetensors cannot save.
    for parameter in transformer.parameters():
        parameter.data = parameter.data.contiguous()
    return loaded


def _check_vocabulary(name: str) -> None:
    """Given no files, transformers makes a tokenizer that knows only its markers."""
    tokenizer: Any = AutoTokenizer.from_pretrained(name)
    words = tokenizer.get_vocab().keys() - set(tokenizer.all_special_tokens)
    if not any(map(str.isalpha, "".join(words))):
        raise ValueError(
            f"The encoder {name!r} has no tokenizer files, so every word would be "
            "unknown to it. Put its tokenizer.json and tokenizer_config.json beside "
            "its weights."
        )
