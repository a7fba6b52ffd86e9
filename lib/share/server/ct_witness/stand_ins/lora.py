"""A LoRA. It changes a few weights of a stand-in, and none of a real model."""

import zlib
from typing import Any

from .stubs import Stub
from .weights import Weight

EVERY = 16  # of the weights
CHANGE = 0.05


def apply(stub: Stub, patcher: Any, strength: float) -> None:
    weights = [(key, each) for key, each in patcher.model.named_parameters() if isinstance(each, Weight)]
    chosen = weights[zlib.crc32(stub.name.encode()) % EVERY :: EVERY]
    patcher.add_patches({key: ("diff", (weight * CHANGE,)) for key, weight in chosen}, strength)
