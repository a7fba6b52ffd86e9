"""What kind of thing a node returned, told without running any code of that thing."""

import contextlib
import math
import sys
from collections.abc import Mapping
from typing import Any

from .origins import is_a


def type_name(declared: Any) -> str | None:
    """A list of choices may stand in a type's place, and can be long."""
    return str.__str__(declared) if is_a(declared, str) else None


def kind(items: list[Any]) -> str:
    """Of the first result on one output, such as "Tensor[n,n,n]"."""
    if not items:
        return "empty"
    value = items[0]
    if value is None or type(value).__name__ == "ExecutionBlocker":
        return "None"
    if is_a(value, sys.modules["torch"].Tensor):
        return f"Tensor[{','.join('n' * value.dim())}]"
    if is_a(value, Mapping):
        return "dict"
    if type(value) is list and value and is_a(value[0], sys.modules["torch"].Tensor):
        return "list of tensors"
    known = (list, tuple, str, int, float, sys.modules["numpy"].ndarray)
    return next((each.__name__ for each in known if is_a(value, each)), "object")


def describe(items: list[Any], reads_values: bool) -> dict[str, Any]:
    """The kind, with the shape of a tensor, or of the one in a latent or a sound."""
    value: Any = items[0] if items else None
    keys = [key for key in ("samples", "waveform", "sample_rate") if is_a(value, dict) and key in value]
    tensor = value[keys[0]] if keys else value
    seen: dict[str, Any] = {"kind": kind(items), "keys": keys if is_a(value, dict) else None}
    if type(tensor) is sys.modules["torch"].Tensor and not tensor.is_nested:
        seen.update(shape=list(tensor.shape), whole_numbers=not tensor.is_floating_point())
        seen["dtype"] = str(tensor.dtype).removeprefix("torch.")
        if tensor.is_cuda and sys.modules["comfy.model_management"].intermediate_device().type == "cpu":
            seen["is_on_card"] = True
        with contextlib.suppress(RuntimeError):  # it may be empty, sparse, or without memory
            # A NaN or an infinity shows in one of the ends, which take no copy to find.
            seen["not_finite"] = reads_values and not all(map(math.isfinite, tensor.detach().aminmax()))
            seen["none_finite"] = seen["not_finite"] and not tensor.isfinite().any()
    return seen


def odd_container(returns: list[Any]) -> str | None:
    """The type of what a node returned in place of a tuple. ComfyUI takes it apart as if it were one."""
    return next((type(each).__name__ for each in returns if not is_a(each, tuple, list)), None)


def text_size(shown: Any) -> int:
    """At least how many bytes a node's ui result has as JSON."""
    size, due, seen = 0, [shown], set()
    while due:
        value = due.pop()
        size += len(value) if is_a(value, str) else 1
        if is_a(value, dict, list, tuple) and id(value) not in seen:
            seen.add(id(value))
            due += value.values() if is_a(value, dict) else value
    return size
