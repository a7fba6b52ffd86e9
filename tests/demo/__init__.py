"""A small, healthy pack: what `make demo` tests. One example names a checkpoint, and runs on a stand-in."""

import math

import comfy.model_management
import comfy.utils
import torch


class DemoPlasma:
    CATEGORY = "demo"
    FUNCTION = "paint"
    RETURN_TYPES = ("IMAGE",)

    @classmethod
    def INPUT_TYPES(cls):
        size = ("INT", {"default": 256, "min": 16, "max": 2048})
        return {"required": {"size": size, "waves": ("FLOAT", {"default": 3.0, "min": 0.5, "max": 32.0})}}

    def paint(self, size, waves):
        axis = torch.linspace(-math.pi, math.pi, size) * waves / 2
        y, x = torch.meshgrid(axis, axis, indexing="ij")
        height = x.sin() + (x + y).cos() + torch.hypot(x, y).sin()
        return (((height[..., None] + torch.tensor([0.0, 2.0, 4.0])).sin()[None] + 1) / 2,)


class DemoPosterize:
    CATEGORY = "demo"
    FUNCTION = "posterize"
    RETURN_TYPES = ("IMAGE",)

    @classmethod
    def INPUT_TYPES(cls):
        return {"required": {"image": ("IMAGE",), "shades": ("INT", {"default": 4, "min": 2, "max": 64})}}

    def posterize(self, image, shades):
        return ((image * (shades - 1)).round() / (shades - 1),)


class DemoBlur:
    CATEGORY = "demo"
    FUNCTION = "blur"
    RETURN_TYPES = ("IMAGE",)

    @classmethod
    def INPUT_TYPES(cls):
        return {"required": {"image": ("IMAGE",), "passes": ("INT", {"default": 8, "min": 1, "max": 500})}}

    def blur(self, image, passes):
        progress = comfy.utils.ProgressBar(passes)
        planes = image.movedim(-1, 1)
        for _ in range(passes):
            comfy.model_management.throw_exception_if_processing_interrupted()
            planes = torch.nn.functional.avg_pool2d(planes, 5, stride=1, padding=2, count_include_pad=False)
            progress.update(1)
        return (planes.movedim(1, -1),)


class DemoMeasure:
    CATEGORY = "demo"
    FUNCTION = "measure"
    RETURN_TYPES = ()
    OUTPUT_NODE = True

    @classmethod
    def INPUT_TYPES(cls):
        return {"required": {"image": ("IMAGE",)}}

    def measure(self, image):
        _, height, width, _ = image.shape
        return {"ui": {"text": [f"{width} x {height}, mean brightness {image.mean():.2f}"]}}


class DemoSoftAttention:
    CATEGORY = "demo"
    FUNCTION = "patch"
    RETURN_TYPES = ("MODEL",)

    @classmethod
    def INPUT_TYPES(cls):
        focus = ("FLOAT", {"default": 0.8, "min": 0.0, "max": 2.0, "step": 0.05})
        return {"required": {"model": ("MODEL",), "focus": focus}}

    def patch(self, model, focus):
        patched = model.clone()
        patched.set_model_attn1_patch(lambda query, key, value, options: (query * focus, key, value))
        return (patched,)


NODE_CLASS_MAPPINGS = {
    "DemoPlasma": DemoPlasma,
    "DemoPosterize": DemoPosterize,
    "DemoBlur": DemoBlur,
    "DemoMeasure": DemoMeasure,
    "DemoSoftAttention": DemoSoftAttention,
}
WEB_DIRECTORY = "web"
