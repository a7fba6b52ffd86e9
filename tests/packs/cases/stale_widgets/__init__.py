import torch


class SuitePad:
    @classmethod
    def INPUT_TYPES(cls):
        return {
            "required": {
                "image": ("IMAGE",),
                "feather": ("INT", {"default": 0, "min": 0, "max": 64}),
                "left": ("INT", {"default": 0, "min": 0, "max": 64}),
                "top": ("INT", {"default": 0, "min": 0, "max": 64}),
            }
        }

    RETURN_TYPES = ("IMAGE",)
    FUNCTION = "run"
    CATEGORY = "suite"

    def run(self, image, feather, left, top):
        return (torch.nn.functional.pad(image, (0, 0, left, 0, top, 0)),)


NODE_CLASS_MAPPINGS = {"SuitePad": SuitePad}
