"""Nodes whose workflows only the real frontend can convert and show."""

import torch


class Probe:
    CATEGORY = "probe"
    FUNCTION = "run"


class ProbeNoise(Probe):
    """A colourful picture, and a text that tells which values arrived."""

    RETURN_TYPES = ("IMAGE", "STRING")

    @classmethod
    def INPUT_TYPES(cls):
        return {
            "required": {
                "seed": ("INT", {"default": 0, "min": 0, "max": 2**64 - 1, "control_after_generate": True}),
                "size": ("INT", {"default": 128, "min": 8, "max": 4096}),
                "gain": ("FLOAT", {"default": 1.0, "min": 0, "max": 10}),
            }
        }

    def run(self, seed, size, gain):
        noise = torch.rand(1, 3, 4, 4, generator=torch.Generator().manual_seed(seed % 2**63))
        image = torch.nn.functional.interpolate(noise, size=(size, size), mode="bilinear")
        return (image.movedim(1, -1), f"seed={seed} gain={gain!r}")


class ProbeFail(Probe):
    RETURN_TYPES = ("IMAGE",)

    @classmethod
    def INPUT_TYPES(cls):
        return {"required": {"image": ("IMAGE",)}}

    def run(self, image):
        raise ValueError("probe failure on purpose")


class ProbeShow(Probe):
    """Its output is drawn by web/probe.js."""

    RETURN_TYPES = ()
    OUTPUT_NODE = True

    @classmethod
    def INPUT_TYPES(cls):
        return {"required": {"text": ("STRING", {"forceInput": True})}}

    def run(self, text):
        return {"ui": {"text": [text]}}


class ProbeText(Probe):
    """web/probe.js sets `items` when Run is pressed."""

    RETURN_TYPES = ("STRING",)

    @classmethod
    def INPUT_TYPES(cls):
        return {
            "required": {
                "text": ("STRING", {"multiline": True, "dynamicPrompts": True}),
                "items": ("STRING", {"default": "x"}),
            }
        }

    def run(self, text, items):
        return (f"{text}|{items}",)


NODE_CLASS_MAPPINGS = {node.__name__: node for node in (ProbeNoise, ProbeFail, ProbeShow, ProbeText)}
WEB_DIRECTORY = "./web"
