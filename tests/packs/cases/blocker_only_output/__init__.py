class SuiteInvert:
    @classmethod
    def INPUT_TYPES(cls):
        return {
            "required": {"image": ("IMAGE",), "strength": ("FLOAT", {"default": 1.0, "min": 0.0, "max": 1.0})}
        }

    RETURN_TYPES = ("IMAGE",)
    FUNCTION = "run"
    CATEGORY = "suite"

    def run(self, image, strength):
        from comfy_execution.graph import ExecutionBlocker

        return (ExecutionBlocker(None),)


NODE_CLASS_MAPPINGS = {"SuiteInvert": SuiteInvert}
