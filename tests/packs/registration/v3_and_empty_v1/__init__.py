from comfy_api.latest import ComfyExtension, io


class RegV3Hidden(io.ComfyNode):
    @classmethod
    def define_schema(cls):
        return io.Schema(
            node_id="RegV3Hidden",
            category="reg",
            is_output_node=True,
            inputs=[io.Int.Input("value"), io.Combo.Input("pick", options=["a", "b"], optional=True)],
            outputs=[io.Int.Output()],
        )

    @classmethod
    def execute(cls, value, pick="a"):
        return io.NodeOutput(value, ui={"value": [value]})


class Extension(ComfyExtension):
    async def get_node_list(self):
        return [RegV3Hidden]


async def comfy_entrypoint():
    return Extension()


NODE_CLASS_MAPPINGS = {}
