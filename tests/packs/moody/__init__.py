"""Nodes that are not repeatable, each beside a twin that is. MOODY_SHADE seeds a change of output."""

import itertools
import os

import torch

calls = itertools.count(1)


class MoodyImage:
    CATEGORY = "moody"
    FUNCTION = "run"
    RETURN_TYPES = ("IMAGE",)
    ran_once = False

    @classmethod
    def INPUT_TYPES(cls):
        moods = ["steady", "shaded", "black", "drifting", "restless", "once", "raising"]
        return {"required": {"mood": (moods,)}}

    @classmethod
    def IS_CHANGED(cls, mood):
        return float("nan") if mood == "restless" else mood

    def run(self, mood):
        if mood == "raising" or (mood == "once" and MoodyImage.ran_once):
            raise ValueError(f"not in the mood: {mood}")
        MoodyImage.ran_once |= mood == "once"
        image = torch.full((2, 32, 48, 3), 0.0 if mood == "black" else 0.5)
        if mood == "shaded":
            image[1, 8:16, 8:24] = float(os.environ.get("MOODY_SHADE", 0.5))
        if mood == "drifting":
            image[0, : next(calls)] = 1.0
        return (image,)


class MoodyMean:
    CATEGORY = "moody"
    FUNCTION = "run"
    RETURN_TYPES = ()
    OUTPUT_NODE = True

    @classmethod
    def INPUT_TYPES(cls):
        return {"required": {"image": ("IMAGE",)}}

    def run(self, image):
        return {"ui": {"text": [f"{'long ' * 1000}{image.mean():.3f}"]}}


NODE_CLASS_MAPPINGS = {"MoodyImage": MoodyImage, "MoodyMean": MoodyMean}
