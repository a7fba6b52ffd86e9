"""A pack with a history. tests/live/since.t commits it, and then edits the lines that name an edit."""

import os
import time

import folder_paths
import torch

NODE_CLASS_MAPPINGS = {}
IMAGE, MODEL, TEXT = ("IMAGE",), ("MODEL",), ("STRING",)


def node(name, returns, /, optional=None, **required):
    def register(function):
        groups = {"required": required, "optional": optional or {}}
        members = {"INPUT_TYPES": classmethod(lambda cls: groups), "FUNCTION": "run", "CATEGORY": "since"}
        NODE_CLASS_MAPPINGS[name] = type(
            name, (), members | {"RETURN_TYPES": returns, "run": staticmethod(function)}
        )
        return function

    return register


@node("Dim", IMAGE, image=IMAGE)
def dim(image):
    return (image * 0.5,)


@node("Tint", IMAGE, image=IMAGE, red=("FLOAT", {"default": 0.5, "min": 0.0, "max": 1.0}))
def tint(image, red):
    if image.shape[1] == 48:
        return (image + 0.25,)
    return (image * red,)


@node("Wrap", ("BOX",), image=IMAGE)
def wrap(image):
    return ({"a": 1, "b": 2, "c": 3, "d": 4, "picture": image / 3},)


@node("Unwrap", IMAGE, box=("BOX",))
def unwrap(box):
    return (box["picture"],)


@node("Boost", MODEL, model=MODEL)
def boost(model):
    model = model.clone()
    model.set_model_sampler_post_cfg_function(lambda args: args["denoised"] * 1.1)
    return (model,)


@node("Greet", TEXT, name=("STRING", {"default": "you"}))
def greet(name):
    return (f"hello {name}",)


@node("Flip", IMAGE, image=IMAGE)
def flip(image):
    return (image.flip(2),)


@node("Count", ("INT",), mode=(["pixels", "frames"],), image=IMAGE)
def count(mode, image):
    return (image.numel() if mode == "pixels" else len(image),)


@node("Tell", (), number=("INT", {"default": 2}))
def tell(number):
    return {"ui": {"text": [f"{number} apples"]}}


NODE_CLASS_MAPPINGS["Tell"].OUTPUT_NODE = True


@node("Speckle", IMAGE, image=IMAGE)
def speckle(image):
    return (image * torch.rand_like(image),)


@node("Stamp", TEXT)
def stamp():
    return (f"{time.time()}",)


@node("Process", TEXT)
def process():
    return (f"{os.getpid()}",)


@node("Folder", TEXT)
def folder():
    return (folder_paths.get_output_directory(),)


@node("Broken", IMAGE, image=IMAGE)
def broken(image):
    return (image.brighter(),)


@node("Mended", IMAGE, image=IMAGE)
def mended(image):
    return (image.darker(),)
