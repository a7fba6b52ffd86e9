"""Runs a model's own constructor without allocating its weights, then gives them values."""

import contextlib
import logging
import math
import zlib
from collections.abc import Iterator
from typing import Any

import comfy.memory_management
import comfy.model_management
import comfy.model_patcher
import torch

from . import weights

DEVICE = torch.device("cpu")  # on which they are built and kept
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


class Building:
    depth = 0


@contextlib.contextmanager
def without_weights() -> Iterator[None]:
    # With this on, as on a GPU, layers get their weights only from a file.
    is_lazy = getattr(comfy.memory_management, "aimdo_enabled", False)
    comfy.memory_management.aimdo_enabled = False
    usual_patcher = getattr(comfy.model_patcher, "CoreModelPatcher", None)
    comfy.model_patcher.CoreModelPatcher = comfy.model_patcher.ModelPatcher
    silenced = logging.root.manager.disable
    logging.disable(logging.WARNING)  # it would list every weight as missing
    Building.depth += 1
    try:
        with NoAllocation():
            yield
    finally:
        Building.depth -= 1
        logging.disable(silenced)
        comfy.memory_management.aimdo_enabled = is_lazy
        comfy.model_patcher.CoreModelPatcher = usual_patcher


def fill_tensor(name: str, tensor: Any, generator: Any) -> None:
    """Values of a trained model's size."""
    kind, size = name.rpartition(".")[2], GAIN / math.sqrt(math.prod(tensor.shape[1:]))
    if isinstance(tensor, weights.Weight):
        tensor.fill_(size * (0.9 + 0.2 * torch.rand((), generator=generator, device=DEVICE).item()))
    elif kind in ("bias", "running_mean"):
        tensor.zero_()
    elif kind in ("gamma", "running_var") or (tensor.ndim == 1 and kind in ("weight", "scale")):
        tensor.fill_(1)
    elif tensor.ndim:
        tensor.copy_(torch.randn(tensor.shape, generator=generator, device=DEVICE) * size)


def fill(model: Any, file_name: str) -> None:
    """The same for the same file name."""
    generator = torch.Generator().manual_seed(zlib.crc32(file_name.encode()))
    for name, parameter in model.requires_grad_(False).eval().named_parameters():
        fill_tensor(name, parameter, generator)


def load_device() -> Any:
    return comfy.model_management.get_torch_device()


def dtype_or_float32(on_card: Any) -> Any:
    """ComfyUI keeps encoders in half precision on the CPU too, where that is only slow."""
    return torch.float32 if load_device() == DEVICE else on_card


def patcher(model: Any) -> Any:
    return comfy.model_patcher.ModelPatcher(model, load_device=load_device(), offload_device=DEVICE)
