import datetime
import types

import comfy.sd
import comfy.utils
import numpy as np
from comfy_extras.nodes_model_advanced import ModelSamplingSD3

from .healthy import Node


def wan_forward(self, x, t, context, clip_fea=None, freqs=None):  # replacement-misfit warning
    return x


class Branches(Node):
    def run(self, image, note):
        if note.startswith("v2:"):
            import comfy.sd3_clip as clip  # missing-name warning
            from comfy.utils import load_everything  # missing-name warning

            from .lazy import helpers

            helpers.used((clip, load_everything))
            comfy.utils.common_upscale(image, 8, 8)  # call-misfit warning
            ModelSamplingSD3().patch(None, 1.0, 1000, "more")  # call-misfit warning
            print("größer", np.float_)  # missing-name warning
            print(datetime.UTC)  # newer-python warning
            image.forward_orig = types.MethodType(wan_forward, image)
        return (image.clone(),)


class Always(Node):
    def run(self, image, note):
        return (blurred(image),)  # noqa: F821  # undefined-name error


class MetBySmoke(Node):
    def run(self, image, note):
        if not note:
            comfy.sd.load_nothing()  # missing-name warning
        return (image.clone(),)


class Conventions(Node):
    @classmethod
    def INPUT_TYPES(cls):
        return {
            "required": {
                "image": ("IMAGE",),
                "size": (["small-net", "large-net"],),
                "context": ("INT", {"default": 4096, "min": 0}),  # implied-range warning
                "shift": ("FLOAT", {"default": -0.5, "max": 1}),  # implied-range warning
                "fine": ("INT", {"default": 4096, "max": 8192}),
            }
        }

    def run(self, image, size, context, shift, fine):
        if size == "smal-net":  # unknown-choice warning
            return (image * 0.5,)
        return (image * 0.9 if size == "large-net" else image.clone(),)
