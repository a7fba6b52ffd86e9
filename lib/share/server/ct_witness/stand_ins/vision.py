"""A vision encoder, and the style model that follows one."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

import comfy.clip_vision
import comfy.ldm.flux.redux
import comfy.sd

from . import building, cuts
from .overriding import override
from .stubs import Stub

# ComfyUI's configurations, by parts of a file's name. The first that fits is taken.
CONFIGS = {
    "clip_vision_siglip_512.json": ["patch16-512", "patch16_512"],
    "clip_vision_siglip_384.json": ["sigclip", "siglip"],
    "clip_vision_config_g.json": ["bigg", "big-g", "vit-g", "vit_g", "vision_g"],
    "clip_vision_config_vitl_336.json": ["336"],
    "clip_vision_config_vitl.json": ["vit-l", "vit_l", "vitl", "vision_l"],
}
DEFAULT_CONFIG = "clip_vision_config_h.json"
FLUX_CONFIG = "clip_vision_siglip_384.json"
CUT_TOKENS = 32


def encode(real: Callable[..., Any], x: Any, *args: Any, **kwargs: Any) -> Any:
    cuts.record(f"the vision encoder ran on {CUT_TOKENS} tokens")
    return cuts.more_tokens(real(cuts.fewer_tokens(x, CUT_TOKENS), *args, **kwargs), x.shape[1])


def load_encoder(stub: Stub) -> Any:
    usual = FLUX_CONFIG if stub.family == "flux" else DEFAULT_CONFIG
    config = next((file for file, names in CONFIGS.items() if stub.is_named(names)), usual)
    with building.without_weights():
        encoder = comfy.clip_vision.ClipVisionModel(str(Path(comfy.clip_vision.__file__).with_name(config)))
    building.fill(encoder.model.to(building.DEVICE, building.dtype_or_float32(encoder.dtype)), stub.name)
    override(encoder.model.vision_model.encoder, "forward", encode)
    encoder.patcher = building.patcher(encoder.model)
    return encoder


def load_style_model(stub: Stub) -> Any:
    with building.without_weights():
        model = comfy.ldm.flux.redux.ReduxImageEncoder()
    building.fill(model, stub.name)
    return comfy.sd.StyleModel(model)
