"""Nodes that are odd to construct or to validate. Some end the server on purpose."""

import asyncio
import os
import sys
import threading

import comfy.model_management
import torch
from comfy_api.latest import io
from server import PromptServer

NODE_CLASS_MAPPINGS = {}


class Odd:
    CATEGORY = "odd"
    FUNCTION = "run"
    RETURN_TYPES = ("INT",)
    OUTPUT_NODE = True

    def __init_subclass__(cls):
        NODE_CLASS_MAPPINGS[cls.__name__] = cls

    @classmethod
    def INPUT_TYPES(cls):
        return {"required": {"value": ("INT", {})}}

    def run(self, value):
        print("a node was executed")
        return (value,)


class OddHealthy(Odd):
    def __init__(self):
        self.needs = PromptServer.instance.routes, comfy.model_management.get_torch_device()
        self.loop = asyncio.get_running_loop()

    @torch.no_grad()
    def run(self, value, unused=None):
        return super().run(value)


class OddRaises(Odd):
    def __init__(self):
        raise RuntimeError("no cache folder")


class OddExits(Odd):
    def __init__(self):
        sys.exit(0)


class OddCrashes(Odd):
    def __init__(self):
        os._exit(7)


class OddHangs(Odd):
    def __init__(self):
        threading.Event().wait()


class OddMisspelt(Odd):
    FUNCTION = "rnu"


class OddRenamedInput(Odd):
    def run(self, number):
        return (number,)


class OddNames(Odd):
    RETURN_NAMES = ("one", "two")


class OddV1WithSchema(Odd):
    """As packs do that send V1 classes through the V3 entry point."""

    GET_SCHEMA = None


class OddHiddenSupplied(Odd):
    @classmethod
    def INPUT_TYPES(cls):
        return {"required": {}, "hidden": {"source": "COMFY_USAGE_SOURCE", "ignored": "NO_SUCH_KIND"}}

    def run(self, source):
        return (0,)


class AnyName(dict):
    def __contains__(self, name):
        return True

    def __missing__(self, name):
        return ("INT", {})


class OddOpenEnded(Odd):
    @classmethod
    def INPUT_TYPES(cls):
        return {"required": {}, "hidden": AnyName()}


class OddNeedsPack(Odd):
    def __init__(self):
        raise ImportError("This node requires ComfyUI-Absent to be installed.")


class OddUnfed(Odd):
    @classmethod
    def INPUT_TYPES(cls):
        return {"required": {"value": ("INT", {})}, "optional": {"extra": ("MADE_ELSEWHERE",)}}


class OddPlaceholder(Odd):
    def run(self, value, name):
        raise NotImplementedError("another program replaces this node")


class OddPlaceholderHeir(OddPlaceholder):
    pass


class OddValidatorHangs(Odd):
    @classmethod
    def VALIDATE_INPUTS(cls, value):
        threading.Event().wait()


class OddV3(io.ComfyNode):
    @classmethod
    def define_schema(cls):
        return io.Schema(node_id="OddV3", inputs=[io.Int.Input("value")], outputs=[io.Int.Output()])

    @classmethod
    def execute(cls):
        return io.NodeOutput(0)


NODE_CLASS_MAPPINGS["OddV3"] = OddV3
