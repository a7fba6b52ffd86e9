"""What a stand-in loads as."""

import functools
import math
import zlib
from collections.abc import Callable
from typing import Any

import comfy.sd
import torch

from ..outlines import text
from ..stand_ins import building, controlnet, diffusion_model, text_encoder, upscaler, vae, vision, weights
from ..stand_ins.stubs import Stub

LARGE = 1 << 24  # values, in a file or a network; a larger one takes no memory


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


def text_network(stub: Stub) -> Any:
    parts = text_encoder.load(stub, None).cond_stage_model.modules()
    return [part for part in parts if isinstance(part, comfy.sd1_clip.SDClipModel)][-1].transformer


def checkpoint(stub: Stub) -> dict[str, Any]:
    model = diffusion_model.load(stub).model
    config, clip = model.model_config, text_encoder.load(stub, None)
    return {
        **config.process_unet_state_dict_for_saving(model.diffusion_model.state_dict()),
        **config.process_clip_state_dict_for_saving(clip.get_sd()),
        **config.process_vae_state_dict_for_saving(vae.load(stub).get_sd()),
    }


NETWORKS: dict[str, Callable[[Stub], Any]] = {
    "diffusion_model": lambda stub: diffusion_model.load(stub).model.diffusion_model,
    "text_encoder": text_network,
    "clip_vision": lambda stub: vision.load_encoder(stub).model,
    "vae": lambda stub: vae.load(stub).first_stage_model,
    "controlnet": lambda stub: controlnet.load(stub).control_model,
    "style_model": lambda stub: vision.load_style_model(stub).model,
    "upscaler": lambda stub: upscaler.load(stub).model,
}


@functools.lru_cache(maxsize=4)
def family_tensors(stub: Stub) -> dict[str, Any]:
    if stub.kind == "checkpoint":
        return checkpoint(stub)
    return dict(NETWORKS[stub.kind](stub).state_dict()) if stub.kind in NETWORKS else {}


def of_family(stub: Stub) -> Blank:
    """ComfyUI's own network for such a file. Its own loaders still find the stub in it."""
    tensors = {name: tensor.clone() for name, tensor in family_tensors(stub).items()}
    return Blank({**tensors, **stub.state_dict()})


def is_made_of_blanks(state: Any) -> bool:
    return all(isinstance(value, Blank) for value in state.values())
