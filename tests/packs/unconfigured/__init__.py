"""A V1 class behind a V3 entry point, a UTF-8 file read with no encoding, and a misnamed config."""

import json
import os
from types import SimpleNamespace

from comfy_api.latest import ComfyExtension

with open(os.path.join(os.path.dirname(__file__), "styles.json")) as file:
    STYLES = json.load(file)


class SuiteInvert:
    RETURN_TYPES = ("IMAGE",)
    FUNCTION = "run"
    CATEGORY = "suite"

    @classmethod
    def INPUT_TYPES(cls):
        return {"required": {"image": ("IMAGE",)}}

    def run(self, image):
        return (1.0 - image,)


SuiteInvert.GET_SCHEMA = staticmethod(lambda: SimpleNamespace(node_id="SuiteInvert", display_name=None))


class Extension(ComfyExtension):
    async def get_node_list(self):
        return [SuiteInvert]


async def comfy_entrypoint():
    return Extension()
