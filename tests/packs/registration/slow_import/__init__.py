import time

time.sleep(2)


class RegSlow:
    RETURN_TYPES = ()
    FUNCTION = "run"
    OUTPUT_NODE = True
    CATEGORY = "reg"

    @classmethod
    def INPUT_TYPES(cls):
        return {"required": {}}

    def run(self):
        return {"ui": {"text": ["RegSlow"]}}


NODE_CLASS_MAPPINGS = {"RegSlow": RegSlow}
