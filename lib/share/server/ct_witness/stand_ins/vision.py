"""A vision encoder."""

from collections.abc import Callable
from typing import Any

import torch

from . import building, cuts, whole_networks
from .overriding import override

CUT_TOKENS = 32
MOST_PICTURES = 16


def encode(real: Callable[..., Any], x: Any, *args: Any, **kwargs: Any) -> Any:
    cuts.record(f"the vision encoder ran on {CUT_TOKENS} tokens")
    seen = x if len(x) <= MOST_PICTURES else x[:1]
    outputs = cuts.more_tokens(real(cuts.fewer_tokens(seen, CUT_TOKENS), *args, **kwargs), x.shape[1])
    if seen is x:
        return outputs
    cuts.record("the vision encoder saw the first frame of a video")
    return tuple(each.expand(len(x), *each.shape[1:]) if torch.is_tensor(each) else each for each in outputs)


def cut_short(encoder: Any) -> None:
    if not building.is_stand_in(encoder.model):
        return
    encoder.model.to(building.dtype_of_encoders())
    if layers := getattr(getattr(encoder.model, "vision_model", encoder.model), "encoder", None):
        override(layers, "forward", encode)
    else:
        whole_networks.cut_short(encoder.model)
