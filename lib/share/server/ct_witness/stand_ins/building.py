"""Runs a model's own constructor without allocating its weights, then gives them values."""

import contextlib
import logging
import math
import zlib
from collections.abc import Iterator
from typing import Any

import comfy.memory_management
import comfy.model_patcher
import torch

from . import weights

# Stand-ins stay here on any server: ComfyUI would budget a GPU's memory for the weights that they lack.
DEVICE = torch.device("cpu")
FEWEST_VALUES = 1 << 14  # smaller weights are real
GAIN = 0.7  # below 1, so that a deep network does not amplify small differences


class NoAllocation(torch.overrides.TorchFunctionMode):  # type: ignore[misc]
    def __torch_function__(self, func: Any, types: Any, args: Any = (), kwargs: Any = None) -> Any:
        kwargs = kwargs or {}
        if func is torch.empty and args:
            shape = args if isinstance(args[0], int) else args[0]
            if len(shape) > 1 and math.prod(shape) >= FEWEST_VALUES:
                return weights.filled(torch.zeros((), dtype=kwargs.get("dtype"), device=DEVICE), shape)
            return torch.zeros(*args, **kwargs)
        if getattr(func, "__module__", None) == "torch.nn.init":
            return kwargs["tensor"]
        return func(*args, **kwargs)


@contextlib.contextmanager
def without_weights() -> Iterator[None]:
    # With this on, as on a GPU, layers get their weights only from a file.
    is_lazy = getattr(comfy.memory_management, "aimdo_enabled", False)
    comfy.memory_management.aimdo_enabled = False
    silenced = logging.root.manager.disable
    logging.disable(logging.WARNING)  # it would list every weight as missing
    try:
        with NoAllocation():
            yield
    finally:
        logging.disable(silenced)
        comfy.memory_management.aimdo_enabled = is_lazy


def fill(model: Any, file_name: str) -> None:
    """Values of a trained model's size, the same for the same file name."""
    generator = torch.Generator().manual_seed(zlib.crc32(file_name.encode()))
    for name, parameter in model.requires_grad_(False).eval().named_parameters():
        kind, size = name.rpartition(".")[2], GAIN / math.sqrt(math.prod(parameter.shape[1:]))
        if isinstance(parameter, weights.Weight):
            parameter.fill_(size * (0.9 + 0.2 * torch.rand((), generator=generator).item()))
        elif kind == "bias":
            parameter.zero_()
        elif kind == "gamma" or (parameter.ndim == 1 and kind in ("weight", "scale")):
            parameter.fill_(1)
        elif parameter.ndim:
            parameter.copy_(torch.randn(parameter.shape, generator=generator) * size)


def patcher(model: Any) -> Any:
    return comfy.model_patcher.ModelPatcher(model, load_device=DEVICE, offload_device=DEVICE)
