"""An upscaler. The picture is interpolated, and the network, run small, tints it."""

from collections.abc import Callable
from typing import Any

from . import building, cuts
from .overriding import override

SIZE = (16, 16)
EFFECT = 0.01


def forward(scale: int, real: Callable[..., Any], x: Any) -> Any:
    cuts.record(f"the upscaler ran on {SIZE[1]}x{SIZE[0]} pixels")
    tint = EFFECT * cuts.normalized(real(cuts.resized(x, SIZE)).float()).mean((2, 3), keepdim=True)
    return cuts.resized(x + tint.to(x), (x.shape[-2] * scale, x.shape[-1] * scale), "bilinear")


def cut_short(descriptor: Any) -> None:
    is_filter = descriptor.purpose != "Inpainting" and descriptor.input_channels == descriptor.output_channels
    if is_filter and building.is_stand_in(descriptor.model):
        override(descriptor.model, "forward", forward, descriptor.scale)
