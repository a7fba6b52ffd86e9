"""The MODEL of a checkpoint or of a diffusion model's file."""

import functools
from typing import Any

import comfy.latent_formats
import torch
from comfy.patcher_extension import CallbacksMP, WrappersMP

from . import blocks, building, denoising, own_samplers, shrinking, steps, stubs, whole_networks
from .overriding import override


def cut_short(patcher: Any) -> None:
    if patcher is None or not building.is_stand_in(patcher.model):
        return
    model = patcher.model
    # Otherwise the machine's free memory decides whether both prompts go through in one batch.
    model.memory_usage_factor = 0.001
    # ComfyUI loads detectors this way too. They have no latent.
    if type(model.latent_format) is comfy.latent_formats.LatentFormat:
        whole_networks.cut_short(model.diffusion_model)
        return
    # What prepares the text runs before the sampling, on all of its tokens. The main blocks lie in rows.
    for part in (
        model.diffusion_model.children() if hasattr(model.diffusion_model, "preprocess_text_embeds") else ()
    ):
        if not isinstance(part, torch.nn.ModuleList):
            blocks.shorten_rows(part, is_patchable=False)
    limits = shrinking.limits_for(model)
    override(model, "_apply_model", denoising.apply_model, limits)
    override(model.diffusion_model, "forward", own_samplers.forward, limits)
    patcher.add_wrapper_with_key(
        WrappersMP.SAMPLER_SAMPLE, stubs.KEY, functools.partial(steps.sample, limits)
    )
    patcher.add_callback_with_key(CallbacksMP.ON_PREPARE_STATE, stubs.KEY, steps.prepare_state)
