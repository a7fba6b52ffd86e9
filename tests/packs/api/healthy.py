import contextlib
import sys
from typing import TYPE_CHECKING

import comfy.model_management
import comfy.utils
import torch
from PIL import Image

if TYPE_CHECKING:
    from comfy.sd import Gone

try:
    from comfy.ldm import novel

    HAS_NOVEL = True
except ImportError:
    HAS_NOVEL = False


class Node:
    CATEGORY = "api"
    FUNCTION = "run"
    RETURN_TYPES = ("IMAGE",)

    @classmethod
    def INPUT_TYPES(cls):
        return {"required": {"image": ("IMAGE",), "note": ("STRING", {"default": ""})}}


def on_new_comfyui(image: "Gone"):
    return comfy.utils.novel_upscale(image)


def either_way(image):
    if not hasattr(comfy.utils, "novel_blur"):
        return image
    return comfy.utils.novel_blur(image)


class Guarded(Node):
    def run(self, image, note):
        try:
            from comfy import sd3_clip
        except ImportError:
            from comfy.text_encoders import sd3_clip
        with contextlib.suppress(AttributeError):
            on_new_comfyui(image)
        if HAS_NOVEL:
            comfy.model_management.load_novel(novel)
        if sys.version_info >= (3, 11):
            import tomllib

            print(tomllib)
        if note == "optional":
            import not_installed

            print(not_installed)
        print(sd3_clip, Image.LANCZOS, torch.__version__ > "9" and torch.novel())
        return (either_way(image).clone(),)


class ByMachine(Node):
    @classmethod
    def INPUT_TYPES(cls):
        devices = ["cpu", "cuda"] if torch.cuda.is_available() else ["cpu"]
        return {"required": {"image": ("IMAGE",), "device": (devices,)}}

    def run(self, image, device):
        return (image * 1.0 if device == "cuda" else image.clone(),)
