"""An ESRGAN upscaler. The picture is interpolated, and the network, run small, tints it."""

import re
from collections.abc import Callable
from typing import Any

import spandrel
from spandrel.architectures.ESRGAN import ESRGAN, ESRGANArch

from . import building, cuts
from .overriding import override
from .stubs import Stub

SIZE = (16, 16)
EFFECT = 0.01


def scale_in(name: str) -> int:
    found = re.search(r"(?<![0-9.])([12348])x(?![0-9])|x([12348])(?![0-9])", name.lower())
    return int(found[1] or found[2]) if found else 4


def forward(scale: int, real: Callable[..., Any], x: Any) -> Any:
    cuts.record(f"the upscaler ran on {SIZE[1]}x{SIZE[0]} pixels")
    tint = EFFECT * cuts.normalized(real(cuts.resized(x, SIZE)).float()).mean((2, 3), keepdim=True)
    return cuts.resized(x + tint.to(x), (x.shape[-2] * scale, x.shape[-1] * scale), "bilinear")


def load(stub: Stub) -> Any:
    scale = scale_in(stub.name)
    with building.without_weights():
        model = ESRGAN(scale=scale)
    building.fill(model, stub.name)
    override(model, "forward", forward, scale)
    return spandrel.ImageModelDescriptor(
        model,
        model.state_dict(),
        architecture=ESRGANArch(),
        purpose="Restoration" if scale == 1 else "SR",
        tags=["64nf", "23nb"],
        supports_half=True,
        supports_bfloat16=True,
        scale=scale,
        input_channels=3,
        output_channels=3,
    )
