"""Lets a loader build its network without allocating the weights, which then get values."""

import contextlib
import math
import sys
import zlib
from collections.abc import Iterator
from typing import Any
from unittest import mock

import comfy.model_management
import comfy.model_patcher
import torch

from . import weights
from .stubs import Stub

DEVICE = torch.device("cpu")
HAS_VALUES = "_ct_has_values"
FEWEST_VALUES = 1 << 14  # smaller weights are real
GAIN = 0.7  # below 1, so that a deep network does not amplify small differences


class NoAllocation(torch.overrides.TorchFunctionMode):  # type: ignore[misc]
    def __torch_function__(self, func: Any, types: Any, args: Any = (), kwargs: Any = None) -> Any:
        kwargs = kwargs or {}
        if func is torch.empty and args:
            shape = args if isinstance(args[0], int) else args[0]
            if len(shape) > 1 and math.prod(shape) >= FEWEST_VALUES:
                return weights.filled(
                    torch.zeros((), dtype=kwargs.get("dtype"), device=kwargs.get("device")), shape
                )
            return torch.zeros(*args, **kwargs)
        if getattr(func, "__module__", None) == "torch.nn.init":
            return kwargs["tensor"]
        return func(*args, **kwargs)


class Building:
    stub: Stub | None = None  # the file that a loader has in hand


@contextlib.contextmanager
def without_weights(stub: Stub) -> Iterator[None]:
    with contextlib.ExitStack() as changes:
        changes.enter_context(mock.patch.object(Building, "stub", stub))
        # With these, as on a GPU, layers get their weights only from a file.
        if lazy := sys.modules.get("comfy.memory_management"):
            changes.enter_context(mock.patch.object(lazy, "aimdo_enabled", False, create=True))
        patchers = comfy.model_patcher
        changes.enter_context(
            mock.patch.object(patchers, "CoreModelPatcher", patchers.ModelPatcher, create=True)
        )
        # A short outline looks small enough to be built on the card.
        for choice in ("unet_inital_load_device", "text_encoder_initial_device"):
            changes.enter_context(mock.patch.object(comfy.model_management, choice, lambda *args: DEVICE))
        changes.enter_context(NoAllocation())
        yield


def fill_tensor(name: str, tensor: Any, generator: Any) -> None:
    """Values of a trained model's size."""
    kind, size = name.rpartition(".")[2], GAIN / math.sqrt(math.prod(tensor.shape[1:]) or 1)
    if isinstance(tensor, weights.Weight):
        tensor.fill_(size * (0.9 + 0.2 * torch.rand((), generator=generator, device=DEVICE).item()))
    elif kind == "bias" or ("mean" in kind and "std" not in kind):
        tensor.zero_()
    elif (
        kind in ("gamma", "running_var")
        or "std" in kind
        or (tensor.ndim == 1 and kind in ("weight", "scale"))
    ):
        tensor.fill_(1)
    elif tensor.ndim:
        tensor.copy_(torch.randn(tensor.shape, generator=generator, device=DEVICE) * size)


def add_weight(layer: Any) -> None:
    """One that may be quantised gets it only from a file."""
    shape = (*filter(None, [getattr(layer, "num_experts", 0)]), layer.out_features, layer.in_features)
    layer.weight = torch.nn.Parameter(weights.filled(torch.zeros(()), shape), requires_grad=False)


def fill(network: Any, file_name: str) -> None:
    """The modules that have no values yet. They are the same for the same file name."""
    generator = torch.Generator().manual_seed(zlib.crc32(file_name.encode()))
    for module in network.requires_grad_(False).eval().modules():
        if HAS_VALUES in vars(module):
            continue
        if (
            hasattr(module, "factory_kwargs")
            and hasattr(module, "in_features")
            and getattr(module, "weight", None) is None
        ):
            add_weight(module)
        for name, parameter in module.named_parameters(recurse=False):
            fill_tensor(name, parameter, generator)
        for name, buffer in module.named_buffers(recurse=False):
            is_in_file = buffer.is_floating_point() and name not in module._non_persistent_buffers_set
            if is_in_file and (isinstance(buffer, weights.Weight) or not buffer.any()):
                fill_tensor(name, buffer, generator)
    note_values(network)


def note_values(network: Any) -> None:
    for module in network.modules():
        vars(module)[HAS_VALUES] = True


def is_stand_in(network: Any) -> bool:
    return isinstance(network, torch.nn.Module) and any(map(weights.is_weight, network.parameters()))


def dtype_of_encoders() -> Any:
    """ComfyUI keeps them in half precision on the CPU too, where that is only slow."""
    management = comfy.model_management
    return torch.float32 if management.get_torch_device() == DEVICE else management.text_encoder_dtype()


def placeholder(stub: Stub, shape: Any) -> Any:
    """A tensor of a file, of which the loader is to read only the shape."""
    dtype = dtype_of_encoders() if stub.kind == "text_encoder" else torch.float32
    return weights.filled(torch.zeros((), dtype=dtype, device=DEVICE), shape)
