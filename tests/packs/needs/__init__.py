"""Nodes whose examples need models, media or other packs. EXPECT.tsv has the verdict of each workflow."""

import contextlib
import socket
from pathlib import Path

import comfy.utils
import torch
from comfy_execution.graph_utils import ExecutionBlocker

NODE_CLASS_MAPPINGS = {}


def node(name, returns, **inputs):
    """Registers a function as a node. One that returns nothing is an output."""

    def register(function):
        required = {key: (kind,) for key, kind in inputs.items()}
        members = {"INPUT_TYPES": classmethod(lambda cls: {"required": required}), "FUNCTION": "run"}
        members |= {"RETURN_TYPES": returns, "OUTPUT_NODE": not returns, "run": staticmethod(function)}
        NODE_CLASS_MAPPINGS[name] = type(name, (), members)

    return register


@node("SuiteInvert", ("IMAGE",), image="IMAGE")
def invert(image):
    return (1.0 - image,)


@node("SuiteTile", ("IMAGE",), image="IMAGE")
def tile(image):
    assert image.shape[1:3] == (24, 40)
    return (image.repeat(1, 2, 2, 1),)


@node("SuiteSize", ("STRING",), image="IMAGE")
def size(image):
    return (f"{image.shape[2]}x{image.shape[1]}",)


@node("SuiteCountFaces", ("INT",), faces="OTHER_FACES")
def count_faces(faces):
    return (len(faces.boxes),)


@node("SuiteLoadDetector", ("SUITE_DETECTOR",), detector=[])
def load_detector(detector):
    return (torch.load(detector),)


@node("SuiteSoftCfg", ("MODEL",), model="MODEL")
def soft_cfg(model):
    patched = model.clone()
    patched.set_model_sampler_cfg_function(
        lambda a: a["uncond"] + (a["cond"] - a["uncond"]) * a["cond_scale"] * 0.8
    )
    return (patched,)


@node("SuiteChannelGain", ("MODEL",), model="MODEL")
def channel_gain(model):
    patched = model.clone()
    gain = torch.linspace(0.9, 1.1, 320).view(1, 320, 1, 1)
    patched.set_model_input_block_patch(lambda h, extra: h * gain if extra["block"][1] == 1 else h)
    return (patched,)


@node("SuiteRegion", ("MODEL",), model="MODEL")
def region(model):
    patched, mask = model.clone(), torch.ones(32, 32).tril()
    patched.set_model_input_block_patch(lambda h, extra: h * mask if extra["block"][1] == 1 else h)
    return (patched,)


@node("SuiteOldPatch", ("MODEL",), model="MODEL")
def old_patch(model):
    patched = model.clone()
    patched.set_model_attn1_patch(lambda q, k, v: (q, k, v))
    return (patched,)


@node("SuiteCheckMask", (), image="IMAGE", mask="MASK")
def check_mask(image, mask):
    assert mask.shape == image.shape[:3] and 0.05 < mask.mean() < 0.5
    assert image.std() > 0.1 and not torch.equal(image, image.flip(2))
    return ()


@node("SuiteCheckSound", (), audio="AUDIO")
def check_sound(audio):
    assert audio["waveform"].shape[-1] > audio["sample_rate"] and audio["waveform"].std() > 0.03
    return ()


@node("SuiteCheckFrames", (), images="IMAGE")
def check_frames(images):
    assert len(images) > 16 and not torch.equal(images[0], images[-1])
    return ()


@node("SuiteBadKey", ("MODEL",), model="MODEL")
def bad_key(model):
    patched = model.clone()
    patched.set_model_sampler_post_cfg_function(lambda args: args["denoised"] * args["strength"])
    return (patched,)


class Settings:
    strength = 1


def wrapped():
    try:
        return reslut  # noqa: F821
    except Exception as error:
        raise RuntimeError("the model was not found") from error


def calls_service():
    with socket.socket() as closed, contextlib.suppress(OSError):  # its own port, on which nobody listens
        closed.bind(("127.0.0.1", 0))
        socket.create_connection(closed.getsockname())
    raise RuntimeError("start the helper first")


@node("SuiteMisbehave", ("IMAGE",), image="IMAGE", how="STRING")
def misbehave(image, how):
    if how == "refuses":
        raise ValueError("there is no face in the picture")
    if how == "wants_weights":
        raise FileNotFoundError("No such file: 'models/faces/detector.onnx'")
    faults = {
        "undefined_name": lambda: imgae,  # noqa: F821
        "missing_attribute": lambda: comfy.utils.removed_function(image),
        "wrong_call": lambda: comfy.utils.common_upscale(image, 8),
        "returns_array": image.numpy,
        "self_typo": lambda: Settings().strenght,
        "wrapped": wrapped,
        "own_file": Path(__file__).with_name("presets.json").read_text,
        "accident": lambda: image[7],
        "on_cuda": image.cuda,
        "calls_service": calls_service,
        "brain16": image.bfloat16,
        "blocks": lambda: ExecutionBlocker(None),
    }
    return (faults[how](),)
