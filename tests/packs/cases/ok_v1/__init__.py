import comfy.model_management


class SuiteInvert:
    """Runs on any device: we never call tensor.cuda() here."""

    @classmethod
    def INPUT_TYPES(cls):
        return {
            "required": {"image": ("IMAGE",), "strength": ("FLOAT", {"default": 1.0, "min": 0.0, "max": 1.0})}
        }

    RETURN_TYPES = ("IMAGE",)
    FUNCTION = "run"
    CATEGORY = "suite"

    def run(self, image, strength):
        return (1.0 - image.to(comfy.model_management.get_torch_device()),)


class SuiteAssertSize:
    @classmethod
    def INPUT_TYPES(cls):
        return {
            "required": {
                "image": ("IMAGE",),
                "width": ("INT", {"default": 64}),
                "height": ("INT", {"default": 48}),
            }
        }

    RETURN_TYPES = ("IMAGE",)
    FUNCTION = "run"
    CATEGORY = "suite"

    def run(self, image, width, height):
        assert tuple(image.shape[1:3]) == (height, width), f"wrong size {tuple(image.shape)}"
        return (image,)


class SuiteNoise:
    @classmethod
    def INPUT_TYPES(cls):
        return {
            "required": {
                "image": ("IMAGE",),
                "seed": (
                    "INT",
                    {"default": 0, "min": 0, "max": 0xFFFFFFFFFFFFFFFF, "control_after_generate": True},
                ),
                "steps": ("INT", {"default": 1, "min": 1, "max": 100}),
            }
        }

    RETURN_TYPES = ("IMAGE",)
    FUNCTION = "run"
    CATEGORY = "suite"

    def run(self, image, seed, steps):
        assert (seed, steps) == (42, 20), (seed, steps)
        return (image,)


class SuiteLargestSeed:
    @classmethod
    def INPUT_TYPES(cls):
        return {
            "required": {
                "image": ("IMAGE",),
                "seed": (
                    "INT",
                    {"default": 0, "min": 0, "max": 0xFFFFFFFFFFFFFFFF, "control_after_generate": True},
                ),
            }
        }

    RETURN_TYPES = ("IMAGE",)
    FUNCTION = "run"
    CATEGORY = "suite"

    def run(self, image, seed):
        assert seed == 2**64 - 1, f"seed was changed to {seed}"
        return (image,)


NODE_CLASS_MAPPINGS = {
    node.__name__: node for node in (SuiteInvert, SuiteAssertSize, SuiteNoise, SuiteLargestSeed)
}
