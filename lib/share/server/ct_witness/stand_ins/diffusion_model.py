"""The MODEL of a checkpoint or of a diffusion model's file."""

import functools
from typing import Any

from comfy.patcher_extension import CallbacksMP, WrappersMP

from . import building, denoising, families, own_samplers, steps, stubs
from .overriding import override

USUAL_LIMITS = {"latent_area": 256, "multiple": 8}


def limits_for(model: Any) -> dict[str, int]:
    """Of one that ComfyUI has built from an outline."""
    classes = [kind.__name__ for kind in type(model.model_config).__mro__]
    return next((row["limits"] for row in families.table().values() if row["class"] in classes), USUAL_LIMITS)


def cut_short(patcher: Any, limits: dict[str, int]) -> None:
    # Otherwise the machine's free memory decides whether both prompts go through in one batch.
    patcher.model.memory_usage_factor = 0.001
    if patcher.model.latent_format.latent_dimensions < 2:
        return
    override(patcher.model, "_apply_model", denoising.apply_model, limits)
    override(patcher.model.diffusion_model, "forward", own_samplers.forward, limits)
    patcher.add_wrapper_with_key(
        WrappersMP.SAMPLER_SAMPLE, stubs.KEY, functools.partial(steps.sample, limits)
    )
    patcher.add_callback_with_key(CallbacksMP.ON_PREPARE_STATE, stubs.KEY, steps.prepare_state)


def load(stub: stubs.Stub) -> Any:
    with building.without_weights():
        model = families.model_config(stub).get_model({}, device=building.DEVICE)
    building.fill(model, stub.name)
    cut_short(patcher := building.patcher(model), families.row(stub)["limits"])
    return patcher
