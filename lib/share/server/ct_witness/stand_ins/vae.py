"""A VAE. The picture comes from the colours of ComfyUI's previews, and the network, run small, tints it."""

from collections.abc import Callable
from typing import Any

import comfy.sd
import torch

from . import building, cuts, families, weights
from .overriding import override
from .stubs import Stub

LATENT_SIZE = (4, 4)
LATENT_FRAMES = 2  # the first frame takes another path than the rest
EFFECT = 0.02
CONTRAST = 0.55  # of a picture from -1 to 1, for a latent of strength 1


class Codec:
    def __init__(self, latent_format: Any, scale: int, frames_per_latent: int) -> None:
        self.format, self.scale, self.stride = latent_format, scale, frames_per_latent
        colours = torch.tensor(latent_format.latent_rgb_factors)
        # A latent may pack several pixels into its channels.
        colours = colours.repeat_interleave(latent_format.latent_channels // len(colours), dim=0)
        self.colours = colours * (CONTRAST / colours.norm(dim=0).mean())
        self.bias = torch.tensor(latent_format.latent_rgb_factors_bias or [0.0] * 3)

    def tint(
        self, real: Callable[..., Any], whole: Any, scale: int, frames: int, *args: Any, **kwargs: Any
    ) -> Any:
        """One value for each channel, so that tiles and the whole picture come out alike."""
        cuts.record(f"the VAE ran on {LATENT_SIZE[1] * self.scale}x{LATENT_SIZE[0] * self.scale} pixels")
        part = whole[:1, :, :frames] if whole.ndim == 5 else whole[:1]
        output = real(cuts.resized(part, (LATENT_SIZE[0] * scale, LATENT_SIZE[1] * scale)), *args, **kwargs)
        return EFFECT * cuts.normalized(output).mean(tuple(range(2, output.ndim)), keepdim=True)

    def decode(self, real: Callable[..., Any], z: Any, *args: Any, **kwargs: Any) -> Any:
        tint = self.tint(real, z, 1, LATENT_FRAMES, *args, **kwargs)
        colours = self.format.process_in(z).movedim(1, -1) @ self.colours.to(z) + self.bias.to(z)
        picture = colours.movedim(-1, 1) + tint
        if z.ndim == 5:
            picture = picture.repeat_interleave(self.stride, dim=2)[:, :, self.stride - 1 :]
        return cuts.resized(picture, (z.shape[-2] * self.scale, z.shape[-1] * self.scale), "bilinear")

    def encode(self, real: Callable[..., Any], x: Any, *args: Any, **kwargs: Any) -> Any:
        tint = self.tint(real, x, self.scale, 1 + (LATENT_FRAMES - 1) * self.stride, *args, **kwargs)
        frames = x[:, :, :: self.stride] if x.ndim == 5 else x
        picture = cuts.resized(frames, (x.shape[-2] // self.scale, x.shape[-1] // self.scale), "area")
        latent = (picture.movedim(1, -1) - self.bias.to(x)) @ torch.linalg.pinv(self.colours).to(x)
        return self.format.process_out(latent.movedim(-1, 1) + tint)


def initialize(vae: Any, constructor: Callable[..., None], stub: Stub) -> None:
    """ComfyUI tells the architecture from the shapes of a few weights, which the family's row lists."""
    shapes = families.row(stub)["vae"]
    telling = {key: weights.filled(torch.zeros(()), shape) for key, shape in shapes.items()}
    with building.without_weights():
        constructor(vae, sd=telling)
    model = vae.first_stage_model
    building.fill(model, stub.name)
    vae.patcher = building.patcher(model)
    latent_format = families.model_config(stub).latent_format
    codec = Codec(latent_format, vae.spacial_compression_decode(), vae.temporal_compression_decode() or 1)
    override(model, "decode", codec.decode)
    override(model, "encode", codec.encode)


def load(stub: Stub) -> Any:
    return comfy.sd.VAE(sd=stub.state_dict())
