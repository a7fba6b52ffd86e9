"""A vision encoder."""

from collections.abc import Callable
from typing import Any

from . import building, cuts, whole_networks
from .overriding import override

CUT_TOKENS = 32


def encode(real: Callable[..., Any], x: Any, *args: Any, **kwargs: Any) -> Any:
    cuts.record(f"the vision encoder ran on {CUT_TOKENS} tokens")
    return cuts.more_tokens(real(cuts.fewer_tokens(x, CUT_TOKENS), *args, **kwargs), x.shape[1])


def cut_short(encoder: Any) -> None:
    if not building.is_stand_in(encoder.model):
        return
    encoder.model.to(building.dtype_of_encoders())
    if layers := getattr(getattr(encoder.model, "vision_model", encoder.model), "encoder", None):
        override(layers, "forward", encode)
    else:
        whole_networks.cut_short(encoder.model)
