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
        return (image + (1.0 - 2.0 * image) * strength,)


NODE_CLASS_MAPPINGS = {"SuiteInvert": SuiteInvert}
