"""ComfyUI's loading functions. Given an outline they build no weights, and the work is cut short."""

import contextlib
import functools
from collections.abc import Callable
from typing import Any

from . import (
    building,
    controlnet,
    diffusion_model,
    lora,
    saving,
    stubs,
    text_encoder,
    upscaler,
    vae,
    vision,
    wrapping,
)
from .stubs import Stub

Real = Callable[..., Any]
# A weight in 8 bits is copied whole when it is patched.
QUANTISING = ("dtype", "fp8_optimizations")

# The function, the parameter that has the file or its contents, and what cuts its result short.
TABLE: list[tuple[str, str, Callable[[Any], None] | None]] = [
    ("comfy.sd:load_state_dict_guess_config", "sd", lambda parts: diffusion_model.cut_short(parts[0])),
    ("comfy.sd:load_diffusion_model_state_dict", "sd", diffusion_model.cut_short),
    ("comfy.sd:load_text_encoder_state_dicts", "state_dicts", None),
    ("comfy.sd:VAE.__init__", "sd", vae.cut_short),
    ("comfy.sd:load_style_model", "ckpt_path", None),
    ("comfy.controlnet:load_controlnet_state_dict", "state_dict", controlnet.cut_short),
    ("comfy.clip_vision:load_clipvision_from_sd", "sd", vision.cut_short),
    ("spandrel:ModelLoader.load_from_state_dict", "state_dict", upscaler.cut_short),
]


def stub_in(value: Any) -> Stub | None:
    if isinstance(value, list):
        return next(filter(None, map(stub_in, value)), None)
    return stubs.in_state_dict(value) if isinstance(value, dict) else stubs.in_file(value)


def load(
    parameter: str, cut_short: Callable[[Any], None] | None, real: Real, *args: Any, **kwargs: Any
) -> Any:
    given = wrapping.arguments(real, *args, **kwargs)
    stub = stub_in(given[parameter])
    if stub and (options := given.get("model_options")):
        given["model_options"] = {name: options[name] for name in options if name not in QUANTISING}
    with building.without_weights(stub) if stub else contextlib.nullcontext():
        result = real(**given) if stub else real(*args, **kwargs)
        loaded = given["self"] if real.__name__ == "__init__" else result
        if cut_short and loaded is not None:
            cut_short(loaded)
    return result


def install() -> None:
    for target, parameter, cut_short in TABLE:
        wrapping.wrap(target, functools.partial(load, parameter, cut_short))
    wrapping.wrap("comfy.sd:CLIP.__init__", text_encoder.initialize)
    wrapping.wrap("comfy.sd:load_lora_for_models", lora.load)
    wrapping.wrap("comfy.utils:save_torch_file", saving.save)
