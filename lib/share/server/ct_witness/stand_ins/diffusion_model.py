"""The MODEL of a checkpoint or of a diffusion model's file."""

import functools
from typing import Any

from comfy.patcher_extension import CallbacksMP, WrappersMP

from . import building, denoising, families, steps, stubs
from .overriding import override


def load(stub: stubs.Stub) -> Any:
    limits = families.row(stub)["limits"]
    with building.without_weights():
        model = families.model_config(stub).get_model({}, device=building.DEVICE)
    building.fill(model, stub.name)
    # Otherwise the machine's free memory decides whether both prompts go through in one batch.
    model.memory_usage_factor = 0.001
    override(model, "_apply_model", denoising.apply_model, limits)
    patcher = building.patcher(model)
    patcher.add_wrapper_with_key(
        WrappersMP.SAMPLER_SAMPLE, stubs.KEY, functools.partial(steps.sample, limits)
    )
    patcher.add_callback_with_key(CallbacksMP.ON_PREPARE_STATE, stubs.KEY, steps.prepare_state)
    return patcher
