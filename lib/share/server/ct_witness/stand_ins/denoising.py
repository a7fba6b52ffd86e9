"""One call of a stand-in diffusion model. Its caller sees the full size, and the network a small one."""

import contextlib
import math
from collections.abc import Callable
from typing import Any

import comfy.utils
import torch
from comfy.patcher_extension import copy_nested_dicts

from ..observing.journal import Journal
from . import cuts, prediction, shrinking, steps
from .cuts import Limits, Size
from .shrinking import Shrinking

EFFECT = 0.04  # how far a real step moves the latent
MISFITS = (RuntimeError, ValueError, AssertionError, IndexError)  # what a cut may cause
ROOMY = 4  # tokens a side
LEADING = ("c_concat", "c_crossattn", "control", "transformer_options")  # of _apply_model's conditions
Conditions = dict[str, Any]


def streams_of(x: Any, conditions: Conditions) -> list[Any]:
    """ComfyUI packs a picture and a sound into one row."""
    shapes = conditions.get("latent_shapes") or ()
    return list(comfy.utils.unpack_latents(x, shapes)) if len(shapes) > 1 else [x]


def packed(streams: list[Any]) -> Any:
    return comfy.utils.pack_latents(streams)[0] if len(streams) > 1 else streams[0]


def run_network(
    cut: Shrinking, real: Callable[..., Any], streams: list[Any], t: Any, given: Conditions
) -> Any:
    """The network's own part of the prediction, for each stream."""
    model: Any = real.__self__  # type: ignore[attr-defined]
    x, conditions, sampling = packed(cut.of(streams)), cut.of_inputs(given), steps.CURRENT.get()
    control = given.get("control")
    if control and cut.small != cut.full and not (sampling and sampling.has_small_control):
        conditions["control"] = {part: list(map(cut.of_control, control[part])) for part in control}
    result = real(x, t, **conditions) - model.model_sampling.calculate_denoised(t, torch.zeros_like(x), x)
    cut.record()
    return [cuts.normalized(each) for each in streams_of(result, conditions)]


def wider_than_text(size: Size, limits: Limits, latent: Any, text: Any) -> Size:
    """A real picture has more tokens than its prompt, and some mistakes show only then."""
    if latent.ndim == 3 or not torch.is_tensor(text):
        return size
    rows = math.ceil(size[0] / limits.patch) * math.prod(latent.shape[2:-2])
    return size[0], max(size[1], (text.shape[-2] // rows + 1) * limits.patch)


def cuts_to_try(limits: Limits, streams: list[Any], text: Any) -> list[Shrinking]:
    """A patch may count on the latent's size or the prompt's length. It gets them whole, if affordable."""
    tries, sampling = [Shrinking(limits, streams, text)], steps.CURRENT.get()
    full, small = tries[0].full, tries[0].small
    # Some layers take in several tokens at once.
    roomy = (
        max(small[0], min(full[0], ROOMY * limits.patch)),
        max(small[1], min(full[1], ROOMY * limits.patch)),
    )
    larger = full if shrinking.is_affordable(streams[0], limits) else roomy
    if sampling and larger != small and not sampling.has_small_control:
        tries.append(Shrinking(limits, streams, text, larger))
    if sampling and limits.text_tokens:
        size = wider_than_text(tries[-1].small, limits, streams[0], text)
        tries.append(Shrinking(limits._replace(text_tokens=0), streams, text, size))
    return tries


def run_small(limits: Limits, real: Callable[..., Any], streams: list[Any], t: Any, given: Conditions) -> Any:
    tries, sampling = cuts_to_try(limits, streams, given.get("c_crossattn")), steps.CURRENT.get()
    while sampling and sampling.failed_tries < len(tries) - 1:
        # A patch that raises half way may leave the options changed.
        untouched = copy_nested_dicts(given)
        with contextlib.suppress(*MISFITS):
            return run_network(tries[sampling.failed_tries], real, streams, t, given)
        sampling.failed_tries, given = sampling.failed_tries + 1, untouched
    try:
        return run_network(tries[-1], real, streams, t, given)
    except Exception:
        if any(small < full for small, full in zip(tries[-1].small, tries[-1].full, strict=True)):
            Journal.record("raised_while_cut")
        raise


def apply_model(limits: Limits, real: Callable[..., Any], x: Any, t: Any, *args: Any, **kwargs: Any) -> Any:
    model: Any = real.__self__  # type: ignore[attr-defined]
    conditions, sampling = {**dict(zip(LEADING, args, strict=False)), **kwargs}, steps.CURRENT.get()
    streams = streams_of(x, conditions)
    guesses = [prediction.denoised(model.model_sampling, each, t) for each in streams]
    if sampling:
        sampling.reach(t)
        if not sampling.is_real:
            return packed([prediction.tinted(each, conditions.get("c_crossattn")) for each in guesses])

    # A short step takes in little of a prediction, and a patch that acts only there should still show.
    strength = EFFECT / max(sampling.progress(), 0.4) if sampling else EFFECT
    for guess, output in zip(guesses, run_small(limits, real, streams, t, conditions), strict=True):
        guess.add_(cuts.resized(output, cuts.size_of(guess), "bicubic"), alpha=strength)
    return packed(guesses)
