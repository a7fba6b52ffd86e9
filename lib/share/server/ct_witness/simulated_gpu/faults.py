"""What a card refuses, as the exception that torch raises there. ct_fault tells it from any other."""

import itertools
import os
import sys
import traceback
from collections.abc import Callable, Sequence
from typing import Any

import torch

from . import memory

NOT_THE_CALLERS = (os.path.dirname(__file__), os.path.dirname(torch.__file__))
MOST_TENSORS = 4


class Listener:
    on_fault: Callable[[Exception], None] = staticmethod(lambda error: None)


def fault(kind: str, error: Exception, tensors: Sequence[Any] = ()) -> Exception:
    has_weight = any(isinstance(each, torch.nn.Parameter) for each in tensors)
    vars(error)["ct_fault"] = {"card_fault": kind, "is_about_weight": has_weight}
    if kind != "unknown":
        Listener.on_fault(error)
    return error


def unknown(name: str) -> Exception:
    return fault("unknown", AttributeError(f"the simulated GPU has no {name}"))


def name_of(tensor: Any) -> str:
    """As the calling code has it."""
    frames = (frame for frame, _ in traceback.walk_stack(sys._getframe()))
    frame = next(each for each in frames if not each.f_code.co_filename.startswith(NOT_THE_CALLERS))
    own = getattr(frame.f_locals.get("self"), "__dict__", {})
    attributes = {**own, **own.get("_parameters", {}), **own.get("_buffers", {})}
    known = itertools.chain(
        frame.f_locals.items(),
        ((f"self.{name}", each) for name, each in attributes.items()),
        frame.f_globals.items(),
    )
    unnamed = "a weight" if isinstance(tensor, torch.nn.Parameter) else "a tensor"
    return next((name for name, each in known if each is tensor), unnamed)


def describe(tensors: list[Any]) -> str:
    """Of many, one of each kind."""
    kinds = {(memory.is_on_card(each), each.dtype): each for each in reversed(tensors)}
    return " and ".join(
        f"{name_of(each)} ({str(each.dtype).removeprefix('torch.')}, {list(each.shape)})"
        f" on {memory.CARD if memory.is_on_card(each) else each.device}"
        for each in (tensors if len(tensors) <= MOST_TENSORS else reversed(kinds.values()))
    )


def two_devices(operation: str, tensors: list[Any]) -> Exception:
    words = f"Expected all tensors to be on the same device, but {operation} got {describe(tensors)}"
    return fault("devices", RuntimeError(words), tensors)


def other_generator(needs_card: bool) -> Exception:
    needed, found = ("cuda", "cpu") if needs_card else ("cpu", "cuda")
    words = f"Expected a '{needed}' device type for generator but found '{found}'"
    return fault("devices", RuntimeError(words))


def to_numpy(tensor: Any) -> Exception:
    return fault("devices", TypeError(f"can't convert {describe([tensor])} to numpy. Use Tensor.cpu() first"))


def bfloat16_to_numpy(tensor: Any) -> Exception:
    return fault("dtypes", TypeError(f"Got unsupported ScalarType BFloat16: numpy got {describe([tensor])}"))


def two_dtypes(operation: str, tensors: list[Any]) -> Exception:
    words = f"Expected all tensors to have the same dtype, but {operation} got {describe(tensors)}"
    return fault("dtypes", RuntimeError(words), tensors)


def no_kernel(operation: str, tensors: list[Any]) -> Exception:
    return fault("dtypes", RuntimeError(f"{operation} is not implemented for {describe(tensors[:1])}"))
