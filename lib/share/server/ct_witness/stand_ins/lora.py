"""A LoRA. It changes a few weights of a stand-in, and none of a real model."""

import zlib
from collections.abc import Callable
from typing import Any

from . import stubs, wrapping
from .weights import Weight

EVERY = 16  # of the weights
CHANGE = 0.05


def apply(stub: stubs.Stub, patcher: Any, strength: float) -> None:
    weights = [(key, each) for key, each in patcher.model.named_parameters() if isinstance(each, Weight)]
    chosen = weights[zlib.crc32(stub.name.encode()) % EVERY :: EVERY]
    patcher.add_patches({key: ("diff", (weight * CHANGE,)) for key, weight in chosen}, strength)


def load(real: Callable[..., Any], *args: Any, **kwargs: Any) -> Any:
    given = wrapping.arguments(real, *args, **kwargs)
    if not (stub := stubs.in_state_dict(given["lora"])):
        return real(*args, **kwargs)
    model, clip = real(**{**given, "lora": {}})
    if model is not None:
        apply(stub, model, given["strength_model"])
    if clip is not None:
        apply(stub, clip.patcher, given["strength_clip"])
    return model, clip
