"""Small inputs for one call of a diffusion model. The rules go by shapes, and so hold for any family."""

import math
from typing import Any

import torch
from comfy.ldm.modules.diffusionmodules.openaimodel import UNetModel

from . import cuts, steps
from .cuts import Limits, Size

TOKENS = 36  # of a transformer's picture, or of all frames of its video
TEXT_TOKENS = 7
U_NET = Limits(area=576, multiple=8, patch=1, text_tokens=0)
SEQUENCE = 30  # the length of a sound, or of a set of points
FLATTEST_PICTURE = 8
FEWEST_POSITIONS = 64  # a smaller latent's count of them divides other lengths by chance
MOST_UNCUT_ROWS = 64  # of tokens beside the prompt, such as a vision encoder's
LARGEST_RETRY = 32  # times the usual area


def limits_for(model: Any) -> Limits:
    network = model.diffusion_model
    if isinstance(network, UNetModel):
        return U_NET
    sides = (getattr(network, name, None) for name in ("patch_size", "patch", "patch_spatial"))
    patch = next(filter(None, sides), 2 if model.latent_format.latent_channels <= 64 else 1)
    patch = patch[-1] if isinstance(patch, (list, tuple)) else patch
    # Some patches halve a picture's grid of tokens.
    multiple = patch * (2 if model.latent_format.latent_dimensions == 2 else 1)
    return Limits(TOKENS * patch**2, multiple, patch, TEXT_TOKENS)


def size_for(latent: Any, limits: Limits, is_sequence: bool = False) -> Size:
    """Frames and batches stay whole, as packs count on them, and share the area."""
    height, width = size = cuts.size_of(latent)
    if latent.ndim == 3:
        return height, min(width, SEQUENCE)
    if is_sequence or (latent.ndim == 4 and max(size) > max(FLATTEST_PICTURE * min(size), 4 * SEQUENCE)):
        return (min(height, SEQUENCE), width) if height > width else (height, min(width, SEQUENCE))
    sampling = steps.CURRENT.get()
    pictures = math.prod(latent.shape[2:-2]) * (sampling.batch if sampling else 1)
    return cuts.small_size(size, limits.area / pictures, limits.multiple)


def is_affordable(latent: Any, limits: Limits) -> bool:
    return math.prod(latent.shape[2:]) <= limits.area * LARGEST_RETRY


class Shrinking:
    """A joint latent has several streams. Those after the first are sounds."""

    def __init__(self, limits: Limits, streams: list[Any], text: Any, size: Size | None = None) -> None:
        self.limits, self.channels, self.is_flat = limits, streams[0].shape[1], streams[0].ndim == 3
        self.full, self.small = cuts.size_of(streams[0]), size or size_for(streams[0], limits)
        self.sizes = {self.full: self.small}
        for sound in streams[1:] if self.small != self.full else ():
            self.sizes.setdefault(cuts.size_of(sound), size_for(sound, limits, is_sequence=True))
        has_text = torch.is_tensor(text) and text.ndim > 2 and 0 < limits.text_tokens < text.shape[-2]
        self.text_length = text.shape[-2] if has_text else 0

    def record(self) -> None:
        (height, width), (full_height, full_width) = self.small, self.full
        if self.small != self.full:
            cuts.record(
                f"the diffusion model ran on a latent of {width}x{height}, not {full_width}x{full_height}"
            )

    def grid(self, size: Size) -> Size:
        return math.ceil(size[0] / self.limits.patch), math.ceil(size[1] / self.limits.patch)

    def kept_tokens(self, count: int) -> Any:
        """Of so many, which lie frame by frame."""
        grid = self.grid(self.full)
        return (
            cuts.resized(torch.arange(float(count)).view(-1, *grid), self.grid(self.small)).flatten().long()
        )

    def counts_tokens(self, length: int) -> bool:
        in_frame = math.prod(self.grid(self.full))
        is_telling = self.small != self.full and not self.is_flat and in_frame >= FEWEST_POSITIONS
        return is_telling and length > 0 and length % in_frame == 0

    def of_picture(self, value: Any) -> Any:
        """What lies over the latent shrinks with it. A reference picture has a size of its own."""
        size, scale = cuts.size_of(value), value.shape[-1] // self.full[1]
        if size in self.sizes:
            return cuts.resized(value, self.sizes[size])
        if size == (self.full[0] * scale, self.full[1] * scale):
            return cuts.resized(value, (self.small[0] * scale, self.small[1] * scale))
        return cuts.resized(value, size_for(value, self.limits)) if value.shape[1] == self.channels else None

    def of_text(self, value: Any) -> Any:
        """Rows of tokens, or marks for each of them."""
        count = self.limits.text_tokens
        if value.ndim > 2 and value.is_floating_point() and value.shape[-2] > count:
            cuts.record(f"the diffusion model saw the prompt as {count} tokens")
            return cuts.fewer_tokens(value, count)
        is_mark = value.ndim and value.shape[-1] == self.text_length
        return value[..., cuts.spread(self.text_length, count)] if is_mark else value

    def of_tensor(self, value: Any, is_text: bool) -> Any:
        if value.ndim > 3 and (picture := self.of_picture(value)) is not None:
            return picture
        if self.is_flat and value.ndim == 3 and value.shape[-1] == self.full[1] and not is_text:
            return cuts.resized(value, (value.shape[1], self.small[1]))
        for axis, length in enumerate(value.shape[:-1]):
            if self.counts_tokens(length) and not is_text:
                return value.index_select(axis, self.kept_tokens(length).to(value.device))
        has_many_rows = value.ndim == 3 and value.shape[1] > MOST_UNCUT_ROWS and self.limits.text_tokens
        goes_with_text = self.text_length and (is_text or self.text_length in value.shape[-2:])
        return self.of_text(value) if has_many_rows or goes_with_text else value

    def of_mask(self, mask: Any) -> Any:
        """An attention mask, over the text or over the text and then the picture."""
        text = self.text_length or mask.shape[-1] - math.prod(self.grid(self.full))
        if (
            mask.ndim < 3
            or mask.shape[-1] == self.text_length
            or mask.shape[-2] != mask.shape[-1]
            or text < 0
        ):
            return self.of_tensor(mask, False)
        kept = cuts.spread(text, self.limits.text_tokens if self.text_length else text)
        kept = torch.cat([kept, text + self.kept_tokens(mask.shape[-1] - text)])
        return mask[..., kept, :][..., kept]

    def of(self, value: Any, name: Any = None) -> Any:
        if torch.is_tensor(value):
            is_text = name in ("context", "c_crossattn")
            return self.of_mask(value) if name == "attention_mask" else self.of_tensor(value, is_text)
        if isinstance(value, dict):
            return self.of_inputs(value)
        if isinstance(value, (list, tuple)):
            if all(type(each) is int for each in value) and tuple(value[-2:]) in self.sizes:
                return type(value)([*value[:-2], *self.sizes[value[-2], value[-1]]])
            return type(value)([self.of(each) for each in value])
        if name == "num_tokens" and self.text_length:
            return min(value, self.limits.text_tokens)
        is_count = type(value) is int and name != "seed" and self.counts_tokens(value)
        return len(self.kept_tokens(value)) if is_count else value

    def of_inputs(self, inputs: dict[Any, Any]) -> dict[Any, Any]:
        kept = ("transformer_options", "control")
        return {name: each if name in kept else self.of(each, name) for name, each in inputs.items()}

    def of_control(self, feature: Any) -> Any:
        """The output of a real ControlNet, which ran at the full size."""
        if feature is None:
            return None
        if feature.ndim == 3:
            return feature[:, self.kept_tokens(feature.shape[1])]
        halved = 2 ** round(math.log2(self.full[1] / feature.shape[-1]))
        return cuts.resized(feature, (math.ceil(self.small[0] / halved), math.ceil(self.small[1] / halved)))
