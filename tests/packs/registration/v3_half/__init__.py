from comfy_api.latest import ComfyExtension, io


class RegV3Half(io.ComfyNode):
    @classmethod
    def define_schema(cls):
        return io.Schema(
            node_id="RegV3Half",
            category="reg",
            is_output_node=True,
            inputs=[io.Int.Input("value"), io.Combo.Input("pick", options=["a", "b"], optional=True)],
            outputs=[io.Int.Output()],
        )

    @classmethod
    def execute(cls, value, pick="a"):
        return io.NodeOutput(value, ui={"value": [value]})


class Bad(io.ComfyNode):
    @classmethod
    def define_schema(cls):
        raise RuntimeError("bad schema")

    @classmethod
    def execute(cls):
        pass


class Extension(ComfyExtension):
    async def get_node_list(self):
        return [RegV3Half, Bad]


async def comfy_entrypoint():
    return Extension()
