"""The CLIP of a checkpoint or of text encoders' files, with ComfyUI's real tokenizers."""

import copy
import functools
import io
import string
from collections.abc import Callable
from typing import Any

import comfy.model_management
import comfy.sd
import comfy.sd1_clip
import torch

from . import building, cuts, families
from .overriding import override
from .stubs import Stub

LONGEST_UNCUT = 77  # CLIP's, which is cheap and finds its pooled output by position
CUT_TOKENS = 32
CUT_GRID = 8
TOKENIZERS: dict[str, Any] = {}


@functools.cache
def letter_vocabulary() -> bytes:
    """For the tokenizers whose SentencePiece model comes inside the weights' file."""
    import sentencepiece

    model = io.BytesIO()
    sentencepiece.SentencePieceTrainer.train(
        sentence_iterator=iter([string.ascii_letters, string.digits, string.punctuation]),
        model_writer=model,
        model_type="char",
        character_coverage=1.0,
        pad_id=0,
        eos_id=1,
        bos_id=2,
        unk_id=3,
        minloglevel=2,
    )
    return model.getvalue()


def encode(real: Callable[..., Any], *args: Any, **kwargs: Any) -> Any:
    embeds = kwargs.get("embeds")
    if embeds is None or embeds.shape[1] <= LONGEST_UNCUT or len(args) != 2:
        return real(*args, **kwargs)
    (ids, mask), length = args, embeds.shape[1]
    cuts.record(f"the text encoder ran on {CUT_TOKENS} tokens")
    mask = None if mask is None else mask[:, cuts.spread(length, CUT_TOKENS)]
    # These two tell positions among all the tokens.
    kwargs.update(num_tokens=[CUT_TOKENS] * len(embeds), embeds_info=[])
    outputs = real(ids, mask, **{**kwargs, "embeds": cuts.fewer_tokens(embeds, CUT_TOKENS)})
    return cuts.more_tokens(outputs, length)


def encode_picture(real: Callable[..., Any], patches: Any, grid: Any) -> Any:
    """The part of Qwen-VL that reads a picture in the prompt. It makes one token of several patches."""
    count = CUT_GRID**2
    if len(patches) <= count:
        return real(patches, grid)
    cuts.record(f"the text encoder saw a picture as {count} patches")
    tokens = real(cuts.fewer_tokens(patches[None], count)[0], grid.new_tensor([[1, CUT_GRID, CUT_GRID]]))
    return tokens[cuts.spread(len(tokens), len(patches) * len(tokens) // count)]


def tokenizer_for(family: str, make: Callable[..., Any], **options: Any) -> Any:
    """Reading the vocabulary is a third of loading a stand-in, so its copies share that."""
    key = repr((family, options["embedding_directory"]))
    if key not in TOKENIZERS:
        TOKENIZERS[key] = make(**options)
    tokenizer = copy.copy(TOKENIZERS[key])
    for name, part in vars(TOKENIZERS[key]).items():
        if isinstance(part, comfy.sd1_clip.SDTokenizer):
            setattr(tokenizer, name, copy.copy(part))
    return tokenizer


def load(stub: Stub, embedding_directory: Any) -> Any:
    # Where a family has several, ComfyUI tells them apart by the name of a weight.
    names = families.row(stub).get("encoder", {}).values()
    telling = {f"text_encoders.{name}.transformer.model.norm.weight": torch.zeros(1) for name in names}
    target = families.model_config(stub).clip_target(telling)
    target.tokenizer = functools.partial(tokenizer_for, stub.family, target.tokenizer)
    options = dict.fromkeys(("offload_device", "initial_device"), building.DEVICE)
    options["dtype"] = building.dtype_or_float32(comfy.model_management.text_encoder_dtype())
    vocabularies = {name: letter_vocabulary() for name in families.row(stub).get("vocabularies", ())}
    with building.without_weights():
        clip = comfy.sd.CLIP(
            target,
            embedding_directory=embedding_directory,
            tokenizer_data=vocabularies,
            model_options=options,
        )
    building.fill(clip.cond_stage_model, stub.name)
    for module in clip.cond_stage_model.modules():
        if isinstance(module, comfy.sd1_clip.SDClipModel):
            override(module.transformer, "forward", encode)
        elif type(module).__name__ == "Qwen2VLVisionTransformer":
            override(module, "forward", encode_picture)
    return clip
