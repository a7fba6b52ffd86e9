"""A VAE for sound or for shapes. The network runs on a short piece, and its output is repeated."""

from collections.abc import Callable
from typing import Any

import torch

from . import cuts
from .overriding import override

Real = Callable[..., Any]
DECODED_PIECE = 4  # latents
ENCODED_PIECE = 1 << 15  # samples
LOUDNESS = 0.1
PITCH = 0.03  # in radians for each sample
GRID = 8


def run_on_pieces(real: Real, x: Any, axis: int, piece: int) -> Any:
    """Two pieces tell which axis of the output grows, and by how much."""
    if x.shape[axis] < 4 * piece:
        return real(x)
    cuts.record("the VAE ran on the start of a sound")
    length = x.shape[axis] % piece + piece
    short, longer = (real(x.narrow(axis, 0, each)) for each in (length, length + piece))
    growing = max(range(short.ndim), key=lambda each: longer.shape[each] - short.shape[each])
    step = longer.shape[growing] - short.shape[growing]
    whole = short.shape[growing] + step * (x.shape[axis] - length) // piece
    return longer.index_select(growing, torch.arange(whole, device=longer.device) % longer.shape[growing])


def decode_sound(real: Real, z: Any, *args: Any, **kwargs: Any) -> Any:
    time = max(range(2, z.ndim), key=lambda axis: z.shape[axis])
    is_clear = z.ndim == 3 or z.shape[time] > 4 * DECODED_PIECE
    sound = run_on_pieces(
        lambda piece: real(piece, *args, **kwargs), z, time, DECODED_PIECE if is_clear else z.numel()
    )
    # Made-up weights may overflow in half precision. Only a latent that is not finite spoils the sound.
    hum = torch.sin(torch.arange(sound.shape[-1], device=sound.device) * PITCH).to(sound) + 0 * z.mean().to(
        sound
    )
    return cuts.normalized(sound).nan_to_num_(0, 0, 0).add_(hum).mul_(LOUDNESS).clamp_(-1, 1)


def encode_sound(samples_per_latent: int, real: Real, x: Any, *args: Any, **kwargs: Any) -> Any:
    piece = ENCODED_PIECE // samples_per_latent * samples_per_latent
    return cuts.normalized(
        run_on_pieces(lambda piece: real(piece, *args, **kwargs), x, -1, piece)
    ).nan_to_num_(0, 0, 0)


def decode_shape(real: Real, z: Any, **options: Any) -> Any:
    """A grid of densities, with a surface where they change sign."""
    cuts.record(f"the VAE ran on a grid of {GRID} cells a side")
    grid = real(z[..., : 4 * GRID], **{**options, "octree_resolution": GRID})
    return cuts.normalized(grid - grid.mean())


def cut_short(vae: Any) -> None:
    if vae.output_channels < 3:
        override(vae.first_stage_model, "decode", decode_sound)
        if hasattr(type(vae.first_stage_model), "encode"):
            override(vae.first_stage_model, "encode", encode_sound, int(vae.downscale_ratio))
    elif hasattr(vae.first_stage_model, "geo_decoder"):
        override(vae.first_stage_model, "decode", decode_shape)
