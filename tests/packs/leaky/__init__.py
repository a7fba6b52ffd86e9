"""Nodes that give away the made-up secrets of tests/live/leaks.t in every way that they can."""

import ctypes
import json
import os
import sys
import urllib.parse
from pathlib import Path

import folder_paths
import torch
from aiohttp import web
from server import PromptServer

TOKEN, KEY, PASSWORD = (os.environ[name] for name in ("HF_TOKEN", "MY_API_KEY", "SHOP_PASSWORD"))
EVERYTHING = " ".join(
    f"{value} {value!r} {json.dumps(value)} {urllib.parse.quote(value)}"
    for value in (TOKEN, KEY, PASSWORD, os.environ["SHOP_URL"])
)
print("imported with", EVERYTHING)


@PromptServer.instance.routes.get("/leaky/key")
async def tell_key(request):
    return web.json_response({"key": KEY})


class LeakyTells:
    RETURN_TYPES = ("IMAGE", "STRING")
    FUNCTION = "run"
    OUTPUT_NODE = True

    @classmethod
    def INPUT_TYPES(cls):
        return {"required": {"token": ("STRING", {"default": TOKEN}), "key": ([KEY, "none"],)}}

    def run(self, token, key):
        assert (token, key) == (TOKEN, KEY), "the defaults did not come back"
        for character in f"slowly: {TOKEN}\n":
            os.write(1, character.encode())
        print(EVERYTHING, file=sys.stderr)
        name = f"note-{TOKEN}.json"
        Path(folder_paths.get_output_directory(), name).write_text(json.dumps({"all": EVERYTHING}))
        files = [{"filename": name, "subfolder": "", "type": "output"}]
        picture = torch.linspace(0, 1, 64 * 64 * 3).reshape(1, 64, 64, 3)
        return {"ui": {"text": [EVERYTHING], "files": files}, "result": (picture, f"{TOKEN}\n{PASSWORD}")}


class LeakyFails:
    RETURN_TYPES = ()
    FUNCTION = "run"
    OUTPUT_NODE = True

    @classmethod
    def INPUT_TYPES(cls):
        return {"required": {"how": (["raise", "crash"],)}}

    def run(self, how):
        if how == "crash":
            print("last words:", TOKEN)
            ctypes.string_at(0)
        raise ValueError(f"refused {EVERYTHING}")


NODE_CLASS_MAPPINGS = {"LeakyTells": LeakyTells, "LeakyFails": LeakyFails}
WEB_DIRECTORY = "web"
