"""Making inputs small and results large again, and saying so."""

import math
from typing import Any, NamedTuple

import torch

from ..observing.journal import Journal

Size = tuple[int, int]  # height and width


class Limits(NamedTuple):
    """Of what a diffusion model is given."""

    area: int  # of the latent
    multiple: int  # of its sides
    patch: int  # the side of a token
    text_tokens: int  # or 0, for all


class Said:
    prompt_id = ""
    sentences: set[str] = set()


def record(what: str) -> None:
    """Once in a prompt, however many steps or tiles repeat it."""
    if Said.prompt_id != Journal.prompt_id:
        Said.prompt_id, Said.sentences = Journal.prompt_id, set()
    if Journal.is_open and what not in Said.sentences:
        Said.sentences.add(what)
        Journal.record("cut", what=what)


def size_of(tensor: Any) -> Size:
    return tensor.shape[-2], tensor.shape[-1]


def small_size(size: Size, area: float, multiple: int) -> Size:
    """About that area and the same proportions. What is small already stays as it is."""
    if size[0] * size[1] <= area:
        return size
    # The long side follows from the rounded short one, for patches that work out a grid from proportions.
    units = max(1, int(math.sqrt(area * min(size) / max(size)) / multiple))
    height, width = (min(side, multiple * round(units * side / min(size))) for side in size)
    return height, width


def resized(tensor: Any, size: Size, mode: str = "nearest-exact") -> Any:
    """In the last two dimensions. The default mode picks values, and so keeps the strength of noise."""
    if size_of(tensor) == size:
        return tensor
    planes = torch.nn.functional.interpolate(tensor.reshape(-1, 1, *size_of(tensor)), size, mode=mode)
    return planes.view(*tensor.shape[:-2], *size)


def spread(length: int, count: int) -> Any:
    """That many indices, evenly over a length."""
    return torch.arange(count) * length // count


def fewer_tokens(tokens: Any, count: int) -> Any:
    """Averages, so that every word still counts."""
    return torch.nn.functional.adaptive_avg_pool2d(tokens, (count, tokens.shape[-1]))


def more_tokens(outputs: Any, length: int) -> tuple[Any, ...]:
    """An encoder's outputs, with those that have a row for each token repeated to the length."""
    return tuple(
        each[..., spread(each.shape[-2], length), :] if torch.is_tensor(each) and each.ndim > 2 else each
        for each in outputs
    )


def normalized(output: Any) -> Any:
    """Each item of the batch at a strength of 1: that of an untrained network's output means nothing."""
    strength = output.float().square().mean(tuple(range(1, output.ndim)), keepdim=True).sqrt()
    return (output / (strength + 1e-12)).to(output.dtype)
