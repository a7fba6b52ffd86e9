"""What a stand-in loads as."""

import functools
import math
import zlib
from collections.abc import Callable
from typing import Any

import comfy.clip_vision
import comfy.controlnet
import comfy.sd
import spandrel
import torch

from ..outlines import text
from ..stand_ins import building, built_in, rows, weights
from ..stand_ins.stubs import Stub

LARGE = 1 << 24  # values, in a file or a network; a larger one takes no memory
QUANTISATION_KEYS = ("comfy_quant", "scaled_fp8")


class Blank(dict[Any, Any]):
    """It has whatever is asked of it, so that a loader gets as far as load_state_dict."""

    ct_device: Any = "cpu"  # to which it was read

    def __missing__(self, key: Any) -> "Blank":
        part = Blank()
        part.ct_device = self.ct_device
        return part


def is_worth_saving(shape: Any) -> bool:
    return len(shape) > 1 and math.prod(shape) >= building.FEWEST_VALUES


def made_up(name: str, dtype: Any, shape: Any, in_large: bool) -> Any:
    """The same for the same name, and on the CPU whatever the default device."""
    options = {"device": building.DEVICE}
    value = torch.ones((), **options) if dtype.is_floating_point else torch.zeros((), dtype=dtype, **options)
    tensor = (
        weights.filled(value, shape) if in_large and is_worth_saving(shape) else value.repeat(shape or ())
    )
    if dtype.is_floating_point and math.prod(shape):
        building.fill_tensor(name, tensor, torch.Generator().manual_seed(zlib.crc32(name.encode())))
    return tensor.to(dtype)


def is_large(outline: text.Outline) -> bool:
    tensors = (each for _, each in text.walk(outline.content) if isinstance(each, text.Tensor))
    return sum(math.prod(tensor.shape) for tensor in tensors) > LARGE


def built(value: Any, in_large: bool, name: str = "") -> Any:
    if isinstance(value, dict):
        return {key: built(member, in_large, str(key)) for key, member in value.items()}
    if isinstance(value, (list, tuple)):
        return type(value)(built(member, in_large, name) for member in value)
    if not isinstance(value, text.Tensor):
        return Blank() if isinstance(value, text.Opaque) else value
    dtype = getattr(torch, value.dtype)
    if value.data:
        return torch.frombuffer(bytearray(value.data), dtype=dtype).view(value.shape)
    return made_up(name, dtype, value.shape, in_large)


def for_comfyui(stub: Stub, outline: text.Outline) -> tuple[dict[str, Any], Any]:
    """A true outline as ComfyUI's own loaders get it. It is not quantised, so that all layers are cheap."""
    state = {}
    for key, each in outline.content.get("state_dict", outline.content).items():
        if isinstance(each, text.Tensor) and not str(key).endswith(QUANTISATION_KEYS):
            state[key] = built(each, True) if each.data else building.placeholder(stub, each.shape)
    metadata = {
        key: each for key, each in (outline.metadata or {}).items() if key != "_quantization_metadata"
    }
    return {**state, **stub.state_dict()}, metadata


def text_network(state: Any, metadata: Any) -> Any:
    parts = comfy.sd.load_text_encoder_state_dicts([state]).cond_stage_model.modules()
    return [part for part in parts if isinstance(part, comfy.sd1_clip.SDClipModel)][
        -1
    ].transformer.state_dict()


def checkpoint(state: Any, metadata: Any) -> Any:
    patcher, clip, vae, _ = comfy.sd.load_state_dict_guess_config(state, metadata=metadata)
    config = patcher.model.model_config
    return {
        **config.process_unet_state_dict_for_saving(patcher.model.diffusion_model.state_dict()),
        **(config.process_clip_state_dict_for_saving(clip.get_sd()) if clip else {}),
        **(config.process_vae_state_dict_for_saving(vae.get_sd()) if vae.first_stage_model else {}),
    }


def diffusion_model(state: Any, metadata: Any) -> Any:
    return comfy.sd.load_diffusion_model_state_dict(
        state, metadata=metadata
    ).model.diffusion_model.state_dict()


# From a short outline to the whole one, through ComfyUI's loader for that kind of file.
NETWORKS: dict[str, Callable[[Any, Any], Any]] = {
    "checkpoint": checkpoint,
    "diffusion_model": diffusion_model,
    "text_encoder": text_network,
    "clip_vision": lambda state, _: comfy.clip_vision.load_clipvision_from_sd(state).get_sd(),
    "vae": lambda state, metadata: comfy.sd.VAE(state, metadata=metadata).get_sd(),
    "controlnet": lambda state, _: comfy.controlnet.load_controlnet_state_dict(
        state
    ).control_model.state_dict(),
    "upscaler": lambda state, _: spandrel.ModelLoader().load_from_state_dict(state).model.state_dict(),
}


@functools.lru_cache(maxsize=4)
def family_tensors(stub: Stub) -> dict[str, Any]:
    state, metadata = built_in.read(stub)
    return {**state, **NETWORKS[stub.kind](dict(state), metadata)} if stub.kind in NETWORKS else state


def of_family(stub: Stub) -> Blank:
    """ComfyUI's own network for such a file. Its own loaders still find the stub in it."""
    try:
        return Blank({name: tensor.clone() for name, tensor in family_tensors(stub).items()})
    except rows.NoRow:
        return Blank()


def is_made_of_blanks(state: Any) -> bool:
    return all(isinstance(value, Blank) for value in state.values())
