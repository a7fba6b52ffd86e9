"""The CLIP of a checkpoint or of text encoders' files. It has ComfyUI's real tokenizers."""

import copy
import functools
from collections.abc import Callable
from typing import Any
from unittest import mock

import comfy.sd1_clip
import comfy.utils
import torch

from . import building, cuts, wrapping
from .building import Building
from .overriding import override

Real = Callable[..., Any]
LONGEST_UNCUT = 77  # CLIP's, which is cheap and finds its pooled output by position
CUT_TOKENS = 32
CUT_GRID = 8
WRITTEN_TOKENS = 3
LETTERS = range(65, 91)  # tokens that each vocabulary has


def with_fewer_tokens(inputs: dict[Any, Any]) -> dict[Any, Any]:
    """What marks each token shrinks with them. What tells where a picture lies among them goes."""
    length = inputs["embeds"].shape[1]
    cuts.record(f"the text encoder ran on {CUT_TOKENS} tokens")
    fewer = {
        name: each[..., cuts.spread(length, CUT_TOKENS)]
        if torch.is_tensor(each) and each.shape[-1] == length
        else each
        for name, each in inputs.items()
    }
    fewer["embeds"] = cuts.fewer_tokens(inputs["embeds"], CUT_TOKENS)
    emptied = {"num_tokens": [CUT_TOKENS] * len(fewer["embeds"]), "embeds_info": [], "deepstack_embeds": None}
    return {**fewer, **{name: emptied[name] for name in emptied if name in inputs}}


def is_long(embeds: Any) -> bool:
    return bool(torch.is_tensor(embeds) and embeds.ndim == 3 and embeds.shape[1] > LONGEST_UNCUT)


def encode(real: Real, *args: Any, **kwargs: Any) -> Any:
    if not is_long(kwargs.get("embeds")):
        return real(*args, **kwargs)
    fewer = with_fewer_tokens({**dict(enumerate(args)), **kwargs})
    outputs = real(
        *(fewer[position] for position in range(len(args))), **{name: fewer[name] for name in kwargs}
    )
    return cuts.more_tokens(outputs, kwargs["embeds"].shape[1])


def generate(real: Real, *args: Any, **kwargs: Any) -> Any:
    given = wrapping.arguments(real, *args, **kwargs)
    if "max_length" not in given:
        return real(*args, **kwargs)
    cuts.record(f"the text encoder wrote at most {WRITTEN_TOKENS} tokens")
    given = with_fewer_tokens(given) if is_long(given.get("embeds")) else given
    tokens = real(**{**given, "max_length": min(given["max_length"], WRITTEN_TOKENS)})
    return [LETTERS[token % len(LETTERS)] for token in tokens]


def encode_prompt(real: Real, *args: Any, **kwargs: Any) -> Any:
    """Some encoders for sound write hundreds of tokens, in a loop with a progress bar."""

    def one_round(*args: Any, **kwargs: Any) -> range:
        cuts.record("the text encoder wrote 1 token")
        return range(1)

    with mock.patch.object(comfy.utils, "model_trange", one_round, create=True):
        return real(*args, **kwargs)


def encode_picture(real: Real, patches: Any, grid: Any) -> Any:
    """The part of Qwen-VL that reads a picture in the prompt. It makes one token of several patches."""
    count = CUT_GRID**2
    if len(patches) <= count:
        return real(patches, grid)
    cuts.record(f"the text encoder saw a picture as {count} patches")

    def repeated(tokens: Any) -> Any:
        if not torch.is_tensor(tokens):
            return type(tokens)(map(repeated, tokens))
        return tokens[cuts.spread(len(tokens), len(patches) * len(tokens) // count)]

    return repeated(
        real(cuts.fewer_tokens(patches[None], count)[0], grid.new_tensor([[1, CUT_GRID, CUT_GRID]]))
    )


@functools.lru_cache(maxsize=2)  # each takes about 100 MB
def read_tokenizer(make: Real, embedding_folders: tuple[str, ...]) -> Any:
    return make(embedding_directory=list(embedding_folders) or None, tokenizer_data={})


def shared_tokenizer(make: Real, **options: Any) -> Any:
    """Reading a vocabulary of ComfyUI's is a third of loading a stand-in, so its copies share that."""
    is_plain = "<locals>" not in make.__qualname__ and not isinstance(options["embedding_directory"], str)
    if not is_plain or any(map(is_vocabulary, options["tokenizer_data"].values())):
        return make(**options)
    shared = read_tokenizer(make, tuple(options["embedding_directory"] or ()))
    tokenizer = copy.copy(shared)
    for name, part in vars(shared).items():
        if isinstance(part, comfy.sd1_clip.SDTokenizer):
            setattr(tokenizer, name, copy.copy(part))
    return tokenizer


def is_vocabulary(value: Any) -> bool:
    """Or a setting of one, such as its length."""
    return not torch.is_tensor(value) or value.dtype == torch.uint8


def cut_short(network: Any) -> None:
    for part in network.modules():
        if not isinstance(part, comfy.sd1_clip.SDClipModel) or not building.is_stand_in(part):
            continue
        override(part.transformer, "forward", encode)
        if hasattr(part.transformer, "generate"):
            override(part.transformer, "generate", generate)
        for name, eyes in part.transformer.named_children():
            if name == "visual":
                override(eyes, "forward", encode_picture)
    if building.is_stand_in(network):
        override(network, "encode_token_weights", encode_prompt)


def initialize(real: Real, *args: Any, **kwargs: Any) -> None:
    """Of ComfyUI's CLIP."""
    given, stub = wrapping.arguments(real, *args, **kwargs), Building.stub
    if stub and given["target"]:
        given["target"].tokenizer = functools.partial(shared_tokenizer, given["target"].tokenizer)
        given["model_options"] = {**given["model_options"], "dtype": building.dtype_of_encoders()}
    real(**given)
    if (network := getattr(given["self"], "cond_stage_model", None)) is not None:
        if stub:
            building.fill(network, stub.name)  # a short outline may have reached only some of its parts
        cut_short(network)
