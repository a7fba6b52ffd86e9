"""Cheap linear layers, convolutions and embeddings, for a weight of which only the shape and a number exist.

Each goes through a few channels, by random matrices that the number picks. The result depends on all of the
input and keeps its scale. A call that does not fit goes to torch's own function, to be refused in its words.
"""

import functools
import math
import struct
import zlib
from collections.abc import Callable
from typing import Any

import torch

RANK = 8
TABLE_SIZE = 1 << 20
LARGEST_GAIN = 2.0


@functools.cache
def table(device: Any, dtype: Any) -> Any:
    with torch.inference_mode(False):  # it outlives the node, and another may record gradients
        return torch.randn(TABLE_SIZE, generator=torch.Generator().manual_seed(0), device="cpu").to(
            device, dtype
        )


def matrix(number: float, like: Any, *shape: int) -> Any:
    size = math.prod(shape)
    if size >= TABLE_SIZE:  # as for a vocabulary
        return table(like.device, like.dtype).repeat(size // TABLE_SIZE + 1)[:size].view(shape)
    start = zlib.crc32(struct.pack(f"d{len(shape)}q", number, *shape)) % (TABLE_SIZE - size)
    return table(like.device, like.dtype)[start : start + size].view(shape)


def number_of(weight: Any) -> float:
    return float(weight.as_strided((), ()))


def gain(weight: Any) -> float:
    """By how much a real weight, with values as large as the number, would scale its input."""
    scale = number_of(weight) * math.sqrt(math.prod(weight.shape[1:]))
    return math.copysign(LARGEST_GAIN, scale) if abs(scale) > LARGEST_GAIN else scale


def fits(input: Any, weight: Any) -> bool:
    is_cast = torch.is_autocast_enabled() or torch.is_autocast_enabled("cpu")
    return bool(input.device == weight.device and (input.dtype == weight.dtype or is_cast))


def linear(real: Callable[..., Any], input: Any, weight: Any, bias: Any = None) -> Any:
    if weight.ndim != 2 or input.shape[-1:] != weight.shape[1:] or not fits(input, weight):
        return real(input, weight, bias)
    number, (outputs, inputs) = number_of(weight), weight.shape
    narrow = real(input, matrix(number, input, RANK, inputs)) * (gain(weight) / math.sqrt(inputs * RANK))
    return real(narrow, matrix(number, input, RANK, outputs).T, bias)


def convolution(
    real: Callable[..., Any],
    input: Any,
    weight: Any,
    bias: Any = None,
    stride: Any = 1,
    padding: Any = 0,
    dilation: Any = 1,
    groups: int = 1,
) -> Any:
    number, (outputs, inputs, *kernel) = number_of(weight), weight.shape
    inputs *= groups
    if input.ndim != weight.ndim or input.shape[1] != inputs or not fits(input, weight):
        return real(input, weight, bias, stride, padding, dilation, groups)
    narrow = (matrix(number, input, RANK, inputs) @ input.flatten(2)).unflatten(2, input.shape[2:])
    narrow *= gain(weight) / (RANK * math.sqrt(inputs * math.prod(kernel)))
    narrow = real(narrow, matrix(number, input, RANK, RANK, *kernel), None, stride, padding, dilation)
    output = (matrix(number, input, outputs, RANK) @ narrow.flatten(2)).unflatten(2, narrow.shape[2:])
    return output if bias is None else output.add_(bias.view(-1, *[1] * len(kernel)))


def embedding(real: Callable[..., Any], input: Any, weight: Any, *args: Any, **kwargs: Any) -> Any:
    real(input, weight[:, :1])  # refuses an index that is out of range
    rates = matrix(number_of(weight), input.float(), weight.shape[1])
    return torch.sin((input.unsqueeze(-1) + 1) * rates).to(weight.dtype)


BY_NAME: dict[str, Callable[..., Any]] = {
    "linear": linear,
    "conv1d": convolution,
    "conv2d": convolution,
    "conv3d": convolution,
    "embedding": embedding,
}
