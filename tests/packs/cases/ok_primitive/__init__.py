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


NODE_CLASS_MAPPINGS = {"SuiteAssertSize": SuiteAssertSize}
