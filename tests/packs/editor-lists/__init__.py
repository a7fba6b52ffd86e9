"""Nodes whose lists of choices are slow to arrive. Only the script of Resets is faulty."""

import asyncio

from aiohttp import web
from server import PromptServer

WEB_DIRECTORY = "web"


@PromptServer.instance.routes.get("/lists/choices")
async def choices(request):
    await asyncio.sleep(float(request.query["seconds"]))
    return web.json_response(["a", "b"])


def node(choice):
    members = {
        "INPUT_TYPES": classmethod(lambda cls: {"required": {"choice": choice}}),
        "RETURN_TYPES": (),
        "FUNCTION": "run",
        "CATEGORY": "lists",
        "run": lambda self, choice: (),
    }
    return type("Chooser", (), members)


NODE_CLASS_MAPPINGS = {name: node((["a", "b"],)) for name in ("Fetches", "Waits", "Resets")}
NODE_CLASS_MAPPINGS["Remote"] = node(("COMBO", {"remote": {"route": "/lists/choices?seconds=4"}}))
