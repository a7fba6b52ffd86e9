"""Half precision and autocast, on the card. Dtypes are carried and checked; slow kernels run in float32."""

import functools
from collections.abc import Callable
from typing import Any

import torch

from . import faults, memory, rules

FLOATS = (torch.float32, torch.float16, torch.bfloat16, torch.float8_e4m3fn, torch.float8_e5m2)


def cast(value: Any, dtype: Any, sources: tuple[Any, ...] = FLOATS) -> Any:
    if type(value) in (list, tuple):
        return type(value)(cast(each, dtype, sources) for each in value)
    if type(value) is dict:
        return {name: cast(each, dtype, sources) for name, each in value.items()}
    return value.to(dtype) if torch.is_tensor(value) and value.dtype in sources else value


def widened(func: Callable[..., Any], args: Any, kwargs: Any, dtype: Any) -> Any:
    """Computed in float32, with a result in that dtype."""
    wide = cast(args, torch.float32)
    result = func(*wide, **cast(kwargs, torch.float32))
    if torch.is_tensor(kwargs.get("out")):
        return kwargs["out"].resize_(result.shape).copy_(result)
    is_in_place = bool(args) and result is wide[0] and torch.is_tensor(result)
    return args[0].copy_(result) if is_in_place else cast(result, dtype, (torch.float32,))


def autocast_dtype(name: str, dtypes: list[Any]) -> Any:
    if not torch.is_autocast_enabled("cuda"):
        return None
    if name in rules.AUTOCAST_TO_HALF:
        return torch.get_autocast_dtype("cuda")
    if name in rules.AUTOCAST_TO_WIDEST:
        return functools.reduce(torch.promote_types, dtypes)
    return torch.float32 if name in rules.AUTOCAST_TO_FLOAT32 else None


def compute(func: Callable[..., Any], name: str, args: Any, kwargs: Any, tensors: list[Any]) -> Any:
    if torch.is_autocast_enabled("cpu"):
        with torch.autocast("cpu", enabled=False):
            return compute(func, name, args, kwargs, tensors)
    floats = [each for each in tensors if each.dtype in FLOATS and (each.ndim or memory.is_on_card(each))]
    dtypes = list(dict.fromkeys(each.dtype for each in floats))
    if dtypes and (dtype := autocast_dtype(func.__name__.removeprefix("__").removesuffix("__"), dtypes)):
        return widened(func, args, kwargs, dtype)
    if dtypes in ([], [torch.float32]):
        return func(*args, **kwargs)
    if len(dtypes) == 1 and name in rules.AUTOCAST_TO_HALF:
        return widened(func, args, kwargs, dtypes[0])
    if len(dtypes) > 1 and name in rules.ONE_DTYPE_ONLY_ON_CARD:
        raise faults.two_dtypes(name, floats)
    try:
        return func(*args, **kwargs)
    except RuntimeError:
        pass
    # If this works, the dtypes were to blame.
    result = widened(func, args, kwargs, dtypes[0])
    if len(dtypes) > 1 and name in rules.ONE_DTYPE:
        raise faults.two_dtypes(name, floats)
    if len(dtypes) == 1 and name in rules.NO_KERNEL.get(dtypes[0], ()):
        raise faults.no_kernel(name, floats)
    return result


def compute_elsewhere(func: Callable[..., Any], name: str, args: Any, kwargs: Any, tensors: list[Any]) -> Any:
    """A model that ComfyUI has not loaded yet is in half precision too."""
    try:
        return func(*args, **kwargs)
    except RuntimeError:
        floats = [each for each in tensors if each.dtype in FLOATS]
        if name not in rules.ONE_DTYPE or len({each.dtype for each in floats}) < 2:
            raise
    widened(func, args, kwargs, torch.float32)
    raise faults.two_dtypes(name, floats)
