"""A pack's own sampler may call the network itself, past ComfyUI's sampling and what that cuts."""

import contextlib
from collections.abc import Callable
from typing import Any

import torch

from ..observing.journal import Journal
from . import cuts, denoising, shrinking, steps
from .cuts import Limits
from .shrinking import Shrinking

LEADING = ("x", "timestep", "context")


def run_small(limits: Limits, real: Callable[..., Any], x: Any, args: Any, kwargs: dict[str, Any]) -> Any:
    cut = Shrinking(limits, [x], args[2] if len(args) > 2 else kwargs.get("context"))
    leading = [cut.of(each, name) for each, name in zip(args, LEADING, strict=False)]
    result = real(*leading, *map(cut.of, args[len(LEADING) :]), **cut.of_inputs(kwargs))
    cut.record()
    return cuts.resized(result, cut.full)


def forward(limits: Limits, real: Callable[..., Any], *args: Any, **kwargs: Any) -> Any:
    x: Any = args[0] if args else kwargs.get("x")
    if steps.CURRENT.get() or not torch.is_tensor(x) or x.ndim < 3:
        return real(*args, **kwargs)
    if shrinking.is_affordable(x, limits):
        with contextlib.suppress(*denoising.MISFITS):
            return run_small(limits, real, x, args, kwargs)
        return real(*args, **kwargs)
    try:
        return run_small(limits, real, x, args, kwargs)
    except Exception:
        Journal.record("raised_while_cut")
        raise
