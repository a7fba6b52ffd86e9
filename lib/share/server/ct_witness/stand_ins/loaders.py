"""What each of ComfyUI's loading functions does when it is given a stub."""

from collections.abc import Callable
from typing import Any

from . import controlnet, diffusion_model, hooks, lora, saving, stubs, text_encoder, upscaler, vae, vision
from .stubs import Stub

Arguments = dict[str, Any]


def checkpoint(stub: Stub, real: Callable[..., Any], given: Arguments) -> Any:
    return (
        diffusion_model.load(stub) if given["output_model"] else None,
        text_encoder.load(stub, given["embedding_directory"]) if given["output_clip"] else None,
        vae.load(stub) if given["output_vae"] else None,
        vision.load_encoder(stub) if given["output_clipvision"] else None,
    )


def text_encoders(stub: Stub, real: Callable[..., Any], given: Arguments) -> Any:
    return text_encoder.load(stub, given["embedding_directory"])


def lora_for_models(stub: Stub, real: Callable[..., Any], given: Arguments) -> Any:
    model, clip = real(**{**given, "lora": {}})
    if model is not None:
        lora.apply(stub, model, given["strength_model"])
    if clip is not None:
        lora.apply(stub, clip.patcher, given["strength_clip"])
    return model, clip


def alone(load: Callable[[Stub], Any]) -> Callable[..., Any]:
    return lambda stub, real, given: load(stub)


def among(states: Any) -> Stub | None:
    """One missing file makes a stand-in of the whole set."""
    return next(filter(None, map(stubs.in_state_dict, states)), None) if isinstance(states, list) else None


# The function, the parameter that may hold a stub, how to find it there, and what to do then.
TABLE: list[tuple[str, str, Callable[[Any], Any], Callable[..., Any]]] = [
    ("comfy.sd:load_state_dict_guess_config", "sd", stubs.in_state_dict, checkpoint),
    ("comfy.sd:load_diffusion_model_state_dict", "sd", stubs.in_state_dict, alone(diffusion_model.load)),
    ("comfy.sd:load_text_encoder_state_dicts", "state_dicts", among, text_encoders),
    (
        "comfy.sd:VAE.__init__",
        "sd",
        stubs.in_state_dict,
        lambda stub, real, given: vae.initialize(given["self"], real, stub),
    ),
    ("comfy.sd:load_lora_for_models", "lora", stubs.in_state_dict, lora_for_models),
    ("comfy.sd:load_style_model", "ckpt_path", stubs.of_family_in_file, alone(vision.load_style_model)),
    (
        "comfy.controlnet:load_controlnet_state_dict",
        "state_dict",
        stubs.in_state_dict,
        alone(controlnet.load),
    ),
    ("comfy.clip_vision:load", "ckpt_path", stubs.of_family_in_file, alone(vision.load_encoder)),
    ("comfy.clip_vision:load_clipvision_from_sd", "sd", stubs.in_state_dict, alone(vision.load_encoder)),
    ("spandrel:ModelLoader.load_from_state_dict", "state_dict", stubs.in_state_dict, alone(upscaler.load)),
    ("spandrel:ModelLoader.load_from_file", "path", stubs.of_family_in_file, alone(upscaler.load)),
    ("comfy.utils:save_torch_file", "sd", saving.absent_weights, saving.save),
]


def install() -> None:
    for row in TABLE:
        hooks.hook(*row)
