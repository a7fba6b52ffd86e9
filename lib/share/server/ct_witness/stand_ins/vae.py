"""A VAE. A picture comes from the colours of ComfyUI's previews, and the network, run small, tints it."""

import math
from collections.abc import Callable
from typing import Any

import comfy.latent_formats
import comfy.supported_models
import torch

from ..observing.journal import Journal
from . import building, cuts, rows, sequences
from .building import Building
from .overriding import override

Real = Callable[..., Any]
SMALL_PIXELS = 32
FEWEST_LATENT_SIDE = 2
LATENT_FRAMES = 2  # the first frame takes another path than the rest
MOST_RUNS = 6  # in one node, which may have hundreds of tiles
LARGEST_IN_TILES = 1 << 27  # values
EFFECT = 0.02
CONTRAST = 0.55  # of a picture from -1 to 1, for a latent of strength 1


def latent_format_of(vae: Any) -> Any:
    """Its family's, if that fits: SD 3 and Flux scale the same latent differently."""
    of_family = rows.model_class(rows.family_of(Building.stub)) if Building.stub else None
    for model in filter(None, (of_family, *comfy.supported_models.models)):
        found = model.latent_format
        if (found.latent_channels, found.latent_dimensions) == (vae.latent_channels, vae.latent_dim):
            return found()
    return comfy.latent_formats.LatentFormat()


def colours_of(latent_format: Any, channels: int) -> Any:
    factors = latent_format.latent_rgb_factors
    if not factors or channels % len(factors):
        factors = torch.randn(channels, 3, generator=torch.Generator().manual_seed(0), device="cpu").tolist()
    # A latent may pack several pixels into its channels.
    colours = torch.tensor(factors).repeat_interleave(channels // len(factors), dim=0)
    return colours * (CONTRAST / colours.norm(dim=0).mean())


class Codec:
    def __init__(self, vae: Any) -> None:
        self.format, self.scale = latent_format_of(vae), vae.spacial_compression_decode()
        self.colours = colours_of(self.format, vae.latent_channels)
        self.bias = torch.tensor(self.format.latent_rgb_factors_bias or [0.0] * 3)
        self.channels = getattr(vae, "conv_out_channels", vae.output_channels)
        is_video = isinstance(vae.upscale_ratio, tuple)
        self.frames_of = vae.upscale_ratio[0] if is_video else int
        self.latents_of = vae.downscale_ratio[0] if is_video else int
        # Most networks give pictures from -1 to 1, and some from 0.
        self.grey = 0.5 - float(vae.process_output(torch.zeros(1)))
        self.side = max(FEWEST_LATENT_SIDE, SMALL_PIXELS // self.scale)
        self.tints: dict[Any, list[Any]] = {}

    def tint(self, real: Real, whole: Any, scale: int, frames: int, *args: Any, **kwargs: Any) -> Any:
        """One value for each channel, so that tiles and the whole picture come out alike."""
        cuts.record(f"the VAE ran on {self.side * self.scale}x{self.side * self.scale} pixels")
        key = Journal.prompt_id, Journal.node, whole.shape[1], whole.device, whole.dtype
        self.tints = {key: self.tints.get(key, [])}
        if len(self.tints[key]) < MOST_RUNS or not Journal.is_open:
            part = whole[:1, :, :frames] if whole.ndim == 5 else whole[:1]
            output = real(cuts.resized(part, (self.side * scale,) * 2), *args, **kwargs)
            self.tints[key].append(EFFECT * cuts.normalized(output).flatten(2).mean(2)[0])
        return self.tints[key][-1]

    def output_shape(self, shape: Any) -> tuple[int, ...]:
        frames = map(self.frames_of, shape[2:-2])
        return shape[0], self.channels, *frames, shape[-2] * self.scale, shape[-1] * self.scale

    def decode(self, real: Real, z: Any, *args: Any, output_buffer: Any = None, **kwargs: Any) -> Any:
        tint, shape = self.tint(real, z, 1, LATENT_FRAMES, *args, **kwargs), self.output_shape(z.shape)
        colours = self.format.process_in(z).movedim(1, -1) @ self.colours.to(z) + self.bias.to(z)
        small = (colours[..., torch.arange(self.channels) % 3] + tint.to(z)).movedim(-1, 1)
        small = small * (1 - self.grey) + self.grey
        if z.ndim < 5:
            picture = cuts.resized(small, (shape[-2], shape[-1]), "bilinear")
            return picture if output_buffer is None else output_buffer.copy_(picture)
        # Frame by frame, and in the place that ComfyUI has for it: a video is gigabytes.
        video = z.new_empty(shape) if output_buffer is None else output_buffer
        sources = -(-torch.arange(shape[2]) * (z.shape[2] - 1) // max(1, shape[2] - 1))
        for source in sources.unique().tolist():
            frame = cuts.resized(small[:, :, source, None], (shape[-2], shape[-1]), "bilinear")
            first = int((sources < source).sum())
            video[:, :, first : first + int((sources == source).sum())] = frame.to(video)
        return video

    def encode(self, real: Real, x: Any, *args: Any, device: Any = None, **kwargs: Any) -> Any:
        if x.ndim == 5:
            x = x[:, :, : self.frames_of(self.latents_of(x.shape[2]))]
        frames = self.frames_of(LATENT_FRAMES)
        tint = self.tint(
            lambda part: real(part.to(device or part.device), *args, **kwargs), x, self.scale, frames
        )
        if x.ndim == 5:
            x = x[:, :, torch.linspace(0, x.shape[2] - 1, self.latents_of(x.shape[2])).long()]
        size = x.shape[-2] // self.scale, x.shape[-1] // self.scale
        picture = cuts.resized(x[:, :3], size, "area").to(device or x.device).movedim(1, -1)
        latent = (picture - self.bias.to(picture)) @ torch.linalg.pinv(self.colours).to(picture)
        return self.format.process_out((latent + tint.to(latent)).movedim(-1, 1))


def decode_tiled(real: Real, samples: Any, *args: Any, **kwargs: Any) -> Any:
    """Of ComfyUI's VAE. Blending the tiles of a long video takes twice its memory."""
    vae: Any = real.__self__  # type: ignore[attr-defined]
    if math.prod(vae.first_stage_model.decode_output_shape(samples.shape)) <= LARGEST_IN_TILES:
        return real(samples, *args, **kwargs)
    cuts.record("a large video was decoded whole, and not in tiles")
    return vae.decode(samples)


def cut_short(vae: Any) -> None:
    if not building.is_stand_in(network := vae.first_stage_model):
        return
    if vae.latent_dim == 1 or vae.output_channels < 3:
        sequences.cut_short(vae)
        return
    codec = Codec(vae)
    override(network, "decode", codec.decode)
    override(network, "encode", codec.encode)
    network.comfy_has_chunked_io, network.decode_output_shape = True, codec.output_shape
    vae.handles_tiling = False
    override(vae, "decode_tiled", decode_tiled)
