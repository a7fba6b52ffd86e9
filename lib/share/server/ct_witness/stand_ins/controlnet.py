"""A ControlNet. It is cut as the stand-in that it steers, and not at all beside a real model."""

from collections.abc import Callable
from typing import Any

import comfy.controlnet
import comfy.ops

from . import building, cuts, denoising, families, steps
from .overriding import override
from .stubs import Stub


def forward(real: Callable[..., Any], *args: Any, **inputs: Any) -> Any:
    sampling = steps.CURRENT.get()
    if sampling is None or args:
        return real(*args, **inputs)
    sampling.has_small_control = True
    if not sampling.is_real:
        return {}
    limits = sampling.limits
    full, small = cuts.size_of(inputs["x"]), denoising.network_size(inputs["x"], limits)
    inputs = {name: denoising.small_condition(each, full, small, limits) for name, each in inputs.items()}
    return real(**{**inputs, "context": denoising.small_text(inputs["context"], limits)})


def load(stub: Stub) -> Any:
    family = families.row(stub)
    if "controlnet" not in family:
        raise RuntimeError(f"ct has no stand-in for a ControlNet of {family['title']}, such as {stub.name}")
    row, config = family["controlnet"], families.model_config(stub)
    arguments = {**config.unet_config, **row["network"]}
    arguments = {name: value for name, value in arguments.items() if name not in row.get("without", ())}
    with building.without_weights():
        operations = comfy.ops.disable_weight_init
        model = families.instance(row["class"], **arguments, operations=operations, device=building.DEVICE)
    building.fill(model, stub.name)
    override(model, "forward", forward)
    options = {"compression_ratio": 1, "latent_format": config.latent_format} if row.get("needs_vae") else {}
    control = comfy.controlnet.ControlNet(
        model, load_device=building.load_device(), extra_conds=row["conditions"], **options
    )
    control.control_model_wrapped = building.patcher(model)
    return control
