"""What is on the card. The mark is on a tensor's storage, so that its views and parameters share it."""

import weakref
from collections.abc import Callable
from typing import Any

import torch

CARD = torch.device("cuda", 0)
MARK = "_ct_allocation"
PLAIN = (torch.Tensor, torch.nn.Parameter)


class Allocation:
    """It lives as long as the storage that it marks."""

    total = peak = peak_of_prompt = 0  # a pack may reset the first peak
    live: "weakref.WeakSet[Allocation]" = weakref.WeakSet()
    find_origin: Callable[[], Any] = staticmethod(lambda: None)

    def __init__(self, size: int) -> None:
        self.size, self.origin = size, Allocation.find_origin()
        Allocation.total += size
        Allocation.peak = max(Allocation.peak, Allocation.total)
        Allocation.peak_of_prompt = max(Allocation.peak_of_prompt, Allocation.total)
        if self.origin:
            Allocation.live.add(self)

    def __del__(self) -> None:
        type(self).total -= self.size


def is_card(device: Any) -> bool:
    if type(device) is not int and not str(device).startswith("cuda"):
        return False
    if (device if type(device) is int else torch.device(device).index) not in (None, 0):
        raise RuntimeError("CUDA error: invalid device ordinal")
    return True


def storage_of(tensor: Any) -> Any:
    """A sparse tensor has none, and bears the mark itself."""
    try:
        if type(tensor) in PLAIN:
            return tensor.untyped_storage()
        with torch._C.DisableTorchFunctionSubclass():
            return torch.Tensor.untyped_storage(tensor)
    except (RuntimeError, ValueError):
        is_wrapped = torch._C._functorch.is_functorch_wrapped_tensor(tensor)
        return storage_of(torch._C._functorch.get_unwrapped(tensor)) if is_wrapped else tensor


def is_on_card(tensor: Any) -> bool:
    return MARK in storage_of(tensor).__dict__


def mark(storage: Any, size: int) -> None:
    storage.__dict__[MARK] = Allocation(size)


def put_on_card(tensor: Any) -> None:
    storage = storage_of(tensor)
    if MARK in storage.__dict__:
        return
    size = 0 if storage is tensor else storage.nbytes()
    if size and type(tensor) not in PLAIN:  # a stand-in's weight has a shape, and one number behind it
        with torch._C.DisableTorchFunctionSubclass():
            size = max(size, torch.Tensor.numel(tensor) * tensor.element_size())
    mark(storage, size)


def moved(result: Any, to_card: bool, source: Any) -> Any:
    """The result of a call that the CPU saw no need to copy for."""
    if torch.is_tensor(source) and is_on_card(source) != to_card and storage_of(result) is storage_of(source):
        result = torch.Tensor.clone(result)
    if to_card:
        put_on_card(result)
    return result
