"""A pack's own sampler may call the network itself, past ComfyUI's sampling and what that cuts."""

import contextlib
from collections.abc import Callable
from typing import Any

import torch

from ..observing.journal import Journal
from . import cuts, denoising, steps

COUNTS_TOKENS = ("attention_mask", "num_tokens")


def run_small(
    limits: dict[str, int], real: Callable[..., Any], x: Any, args: tuple[Any, ...], kwargs: dict[str, Any]
) -> Any:
    full, small = cuts.size_of(x), denoising.network_size(x, limits)
    given = {
        key: denoising.small_condition(value, full, small, limits)
        for key, value in (*enumerate(args), *kwargs.items())
    }
    text = 1 if len(args) > 1 else "context"  # after the timestep
    if torch.is_tensor(given.get(text)) and all(kwargs.get(name) is None for name in COUNTS_TOKENS):
        given[text] = denoising.small_text(given[text], limits)
    result = real(
        cuts.resized(x, small), *(given[i] for i in range(len(args))), **{key: given[key] for key in kwargs}
    )
    denoising.record_cut(small, full)
    return cuts.resized(result, full)


def forward(limits: dict[str, int], real: Callable[..., Any], *args: Any, **kwargs: Any) -> Any:
    first: Any = args[0] if args else kwargs.get("x")
    if steps.CURRENT.get() or not torch.is_tensor(first) or first.ndim < 4:
        return real(*args, **kwargs)
    rest = args[1:], {key: value for key, value in kwargs.items() if args or key != "x"}
    if denoising.is_affordable(first, limits):
        with contextlib.suppress(*denoising.MISFITS):
            return run_small(limits, real, first, *rest)
        return real(*args, **kwargs)
    try:
        return run_small(limits, real, first, *rest)
    except Exception:
        Journal.record("raised_while_cut")
        raise
