"""Nodes that cost next to nothing, so that a benchmark times the tester."""

import time

import torch


class BenchRamp:
    CATEGORY = "bench"
    FUNCTION = "paint"
    RETURN_TYPES = ("IMAGE",)

    @classmethod
    def INPUT_TYPES(cls):
        number = ("INT", {"default": 0, "min": 0, "max": 100000})
        return {"required": {"shift": number, "seconds": number}}

    def paint(self, shift, seconds):
        time.sleep(seconds)
        ramp = (torch.arange(64 * 64 * 3) + shift) % 251 / 250
        return (ramp.reshape(1, 64, 64, 3),)


NODE_CLASS_MAPPINGS = {"BenchRamp": BenchRamp}
