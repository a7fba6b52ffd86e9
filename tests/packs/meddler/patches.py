"""Each line that ends in "patches TARGET" must be reported, and no other."""

import functools

import comfy.model_base
import comfy.samplers
import comfy.utils
import comfy_extras.nodes_mask as mask  # ComfyUI loads it under another name, so this import is the first
import execution
import nodes
from server import PromptServer

server = PromptServer.instance


def wrap(function):
    @functools.wraps(function)
    def wrapper(*args, **kwargs):
        return function(*args, **kwargs)

    return wrapper


class Sampler(comfy.samplers.KSampler):
    pass


load = functools.partial(comfy.utils.load_torch_file, safe_load=True)
sdxl = comfy.model_base.SDXL

nodes.common_ksampler = wrap(nodes.common_ksampler)  # patches nodes.common_ksampler
nodes.SaveImage.save_images = wrap(nodes.SaveImage.save_images)  # patches nodes.SaveImage.save_images
execution.format_value = wrap(execution.format_value)  # patches execution.format_value
comfy.utils.load_torch_file = load  # patches comfy.utils.load_torch_file
comfy.samplers.KSampler = Sampler  # patches comfy.samplers.KSampler
sdxl.apply_model = wrap(sdxl.apply_model)  # patches comfy.model_base.SDXL.apply_model
server.send_sync = wrap(server.send_sync)  # patches server.PromptServer.instance.send_sync
mask.composite = wrap(mask.composite)  # patches comfy_extras.nodes_mask.composite
mask.meddlers_own = wrap(print)
