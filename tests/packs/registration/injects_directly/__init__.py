import nodes


class RegInjected:
    RETURN_TYPES = ()
    FUNCTION = "run"
    OUTPUT_NODE = True
    CATEGORY = "reg"

    @classmethod
    def INPUT_TYPES(cls):
        return {"required": {}}

    def run(self):
        return {"ui": {"text": ["RegInjected"]}}


nodes.NODE_CLASS_MAPPINGS["RegInjected"] = RegInjected
NODE_CLASS_MAPPINGS = {}
