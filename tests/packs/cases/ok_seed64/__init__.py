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
            }
        }

    RETURN_TYPES = ("IMAGE",)
    FUNCTION = "run"
    CATEGORY = "suite"

    def run(self, image, seed):
        assert seed == 2**64 - 1, f"seed was changed to {seed}"
        return (image,)


NODE_CLASS_MAPPINGS = {"SuiteNoise": SuiteNoise}
