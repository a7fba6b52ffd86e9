"""Nodes that cost next to nothing, so that a benchmark times the tester."""

import time

import execution
import torch
from aiohttp import web
from server import PromptServer


@PromptServer.instance.routes.post("/validate")
async def validate(request):
    """comfy-test's execution level needs this route, which its own runs get from another pack."""
    result = await execution.validate_prompt("bench", (await request.json())["prompt"], None)
    return web.json_response({"error": result[1], "node_errors": result[3]}, status=200 if result[0] else 400)


class BenchRamp:
    CATEGORY = "bench"
    FUNCTION = "paint"
    RETURN_TYPES = ("IMAGE",)

    @classmethod
    def INPUT_TYPES(cls):
        number = ("INT", {"default": 0, "min": 0, "max": 100000})
        return {"required": {"shift": number, "seconds": number}}

    def paint(self, shift, seconds):
        time.sleep(seconds)
        ramp = (torch.arange(64 * 64 * 3) + shift) % 251 / 250
        return (ramp.reshape(1, 64, 64, 3),)


NODE_CLASS_MAPPINGS = {"BenchRamp": BenchRamp}
