from comfy_api.latest import ComfyExtension, io


class SuiteInvert(io.ComfyNode):
    @classmethod
    def define_schema(cls):
        return io.Schema(
            node_id="SuiteInvert",
            category="suite",
            inputs=[io.Image.Input("image"), io.Float.Input("strength", default=1.0, min=0.0, max=1.0)],
            outputs=[io.Image.Output()],
        )

    @classmethod
    def execute(cls, image, strength):
        return io.NodeOutput(image + (1.0 - 2.0 * image) * strength)


class Ext(ComfyExtension):
    async def get_node_list(self):
        return [SuiteInvert]


async def comfy_entrypoint():
    return Ext()
