"""Extends ComfyUI only in the ways that it offers. meddler is its faulty twin."""

import comfy.samplers
import comfy.utils
import comfy_extras.nodes_mask  # noqa: F401
import folder_paths
import nodes
from aiohttp import web
from server import PromptServer

server = PromptServer.instance


@server.routes.get("/polite")
async def greet(request):
    return web.Response(text="hello")


class Polite(nodes.PreviewImage):
    def save_images(self, *args, **kwargs):
        return super().save_images(*args, **kwargs)


server.add_on_prompt_handler(lambda prompt: prompt)
server.polite_greeting = greet
folder_paths.add_model_folder_path("polite", folder_paths.models_dir)
folder_paths.set_input_directory(folder_paths.get_input_directory())
comfy.utils.set_progress_bar_global_hook(lambda *args, **kwargs: None)

# A patch that is undone leaves nothing behind.
saved = nodes.SaveImage.INPUT_TYPES
nodes.SaveImage.INPUT_TYPES = None
nodes.SaveImage.INPUT_TYPES = classmethod(saved.__func__)

NODE_CLASS_MAPPINGS = {"Polite": Polite}
