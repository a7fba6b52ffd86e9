"""One call of a stand-in diffusion model. Its caller sees the full size, and the network a small one."""

import contextlib
import math
from collections.abc import Callable
from typing import Any

import torch
from comfy.patcher_extension import copy_nested_dicts

from ..observing.journal import Journal
from . import cuts, prediction, steps
from .cuts import Size

EFFECT = 0.04  # how far a real step moves the latent
LARGEST_RETRY = 32  # times the usual area
PATCH = 2  # the side of a transformer's token, in a latent
MISFITS = (RuntimeError, ValueError, AssertionError, IndexError)  # what a cut may cause


def network_size(latent: Any, limits: dict[str, int]) -> Size:
    """Frames and batches stay whole, as packs count on them, and share the area."""
    sampling = steps.CURRENT.get()
    pictures = math.prod(latent.shape[2:-2]) * (sampling.batch if sampling else 1)
    return cuts.small_size(cuts.size_of(latent), limits["latent_area"] / pictures, limits["multiple"])


def small_condition(value: Any, full: Size, small: Size, limits: dict[str, int]) -> Any:
    """What lies over the latent shrinks with it. A reference picture has a size of its own."""
    if isinstance(value, list):
        return [small_condition(each, full, small, limits) for each in value]
    if not torch.is_tensor(value) or value.ndim < 4:
        return value
    scale = value.shape[-1] // full[1]
    if cuts.size_of(value) == (full[0] * scale, full[1] * scale):
        return cuts.resized(value, (small[0] * scale, small[1] * scale))
    return cuts.resized(value, network_size(value, limits))


def token_grid(size: Size) -> Size:
    return math.ceil(size[0] / PATCH), math.ceil(size[1] / PATCH)


def kept_tokens(full: Size, small: Size) -> Any:
    grid = token_grid(full)
    return cuts.resized(torch.arange(float(math.prod(grid))).view(grid), token_grid(small)).flatten().long()


def small_control(feature: Any, full: Size, small: Size) -> Any:
    """The output of a real ControlNet, which ran at the full size."""
    if feature is None:
        return None
    if feature.ndim == 3:
        return feature[:, kept_tokens(full, small)]
    halved = 2 ** round(math.log2(full[1] / feature.shape[-1]))
    return cuts.resized(feature, (math.ceil(small[0] / halved), math.ceil(small[1] / halved)))


def small_text(context: Any, limits: dict[str, int]) -> Any:
    count = limits.get("text_tokens")
    if context is None or count is None or context.shape[-2] <= count:
        return context
    cuts.record(f"the diffusion model saw the prompt as {count} tokens")
    return cuts.fewer_tokens(context, count)


def small_mask(mask: Any, tokens: int, count: int, full: Size, small: Size) -> Any:
    """An attention mask, over the text or over the text and then the picture."""
    kept = cuts.spread(tokens, count)
    if mask.shape[-1] == tokens:
        return mask[..., kept]
    kept = torch.cat([kept, tokens + kept_tokens(full, small)])
    return mask[..., kept, :][..., kept]


def record_cut(small: Size, full: Size) -> None:
    if small != full:
        cuts.record(f"the diffusion model ran on a latent of {small[1]}x{small[0]}, not {full[1]}x{full[0]}")


def is_affordable(latent: Any, limits: dict[str, int]) -> bool:
    return math.prod(latent.shape[2:]) <= limits["latent_area"] * LARGEST_RETRY


def run_network(
    limits: dict[str, int],
    small: Size,
    real: Callable[..., Any],
    x: Any,
    t: Any,
    c_concat: Any = None,
    c_crossattn: Any = None,
    control: Any = None,
    *args: Any,
    **conditions: Any,
) -> Any:
    """The network's own part of the prediction, at that size."""
    model: Any = real.__self__  # type: ignore[attr-defined]
    full, sampling = cuts.size_of(x), steps.CURRENT.get()
    x, c_concat = cuts.resized(x, small), small_condition(c_concat, full, small, limits)
    context, mask = small_text(c_crossattn, limits), conditions.pop("attention_mask", None)
    conditions = {name: small_condition(each, full, small, limits) for name, each in conditions.items()}
    if mask is not None:
        conditions["attention_mask"] = small_mask(mask, c_crossattn.shape[-2], context.shape[-2], full, small)
    if "num_tokens" in conditions:
        conditions["num_tokens"] = min(conditions["num_tokens"], context.shape[-2])
    if "clip_fea" in conditions:
        conditions["clip_fea"] = small_text(conditions["clip_fea"], limits)
    if control and small != full and not (sampling and sampling.has_small_control):
        control = {part: [small_control(each, full, small) for each in control[part]] for part in control}

    result = real(x, t, c_concat, context, control, *args, **conditions)
    record_cut(small, full)
    return cuts.normalized(result - model.model_sampling.calculate_denoised(t, torch.zeros_like(x), x))


def wider_than_text(size: Size, x: Any, args: tuple[Any, ...]) -> Size:
    """A real picture has more tokens than its prompt, and some mistakes show only then."""
    context = args[2] if len(args) > 2 else None
    rows = token_grid(size)[0] * math.prod(x.shape[2:-2])
    columns = 0 if context is None else context.shape[-2] // rows + 1
    return size[0], max(size[1], columns * PATCH)


def run_as_small_as_possible(
    limits: dict[str, int], real: Callable[..., Any], x: Any, *args: Any, **kwargs: Any
) -> Any:
    """A patch may count on the latent's size or the prompt's length. It gets them whole, if affordable."""
    full, small, sampling = cuts.size_of(x), network_size(x, limits), steps.CURRENT.get()
    whole_text = {name: limit for name, limit in limits.items() if name != "text_tokens"}
    tries = [(limits, small)]
    if small != full and is_affordable(x, limits) and sampling and not sampling.has_small_control:
        tries.append((limits, full))
    if whole_text != limits and sampling:
        tries.append((whole_text, wider_than_text(tries[-1][1], x, args)))
    while sampling and sampling.failed_tries < len(tries) - 1:
        # A patch that raises half way may leave the options changed.
        untouched = tuple(copy_nested_dicts(each) if isinstance(each, dict) else each for each in args)
        with contextlib.suppress(*MISFITS):
            return run_network(*tries[sampling.failed_tries], real, x, *args, **kwargs)
        sampling.failed_tries, args = sampling.failed_tries + 1, untouched
    try:
        return run_network(*tries[-1], real, x, *args, **kwargs)
    except Exception:
        if tries[-1][1][0] < full[0]:
            Journal.record("raised_while_cut")
        raise


def apply_model(
    limits: dict[str, int], real: Callable[..., Any], x: Any, t: Any, *args: Any, **kwargs: Any
) -> Any:
    model: Any = real.__self__  # type: ignore[attr-defined]
    guess, sampling = prediction.denoised(model.model_sampling, x, t), steps.CURRENT.get()
    if sampling:
        sampling.reach(t)
        if not sampling.is_real:
            return prediction.tinted(guess, args[1] if len(args) > 1 else kwargs.get("c_crossattn"))

    output = run_as_small_as_possible(limits, real, x, t, *args, **kwargs)
    # A short step takes in little of a prediction, and a patch that acts only there should still show.
    strength = EFFECT / max(sampling.progress(), 0.4) if sampling else EFFECT
    return guess.add_(cuts.resized(output, cuts.size_of(x), "bicubic"), alpha=strength)
