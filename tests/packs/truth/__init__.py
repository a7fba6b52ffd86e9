"""Faults that ComfyUI calls a success, and oddities that are none. EXPECT.tsv has each workflow's verdict."""

import copy
import threading
import time
import uuid
from pathlib import Path

import folder_paths
from comfy_execution.graph_utils import ExecutionBlocker, GraphBuilder
from PIL import Image
from server import PromptServer

NODE_CLASS_MAPPINGS = {}
IMAGE, INT, FLAG = ("IMAGE",), ("INT", {"min": -1}), ("BOOLEAN", {})


class Anything(dict):
    def __contains__(self, name):
        return True

    def __missing__(self, name):
        return (None, {})


def node(name, returns, /, is_output=False, hidden=None, **required):
    def register(function):
        groups = {"required": required, "hidden": hidden or {}}
        members = {"INPUT_TYPES": classmethod(lambda cls: groups), "FUNCTION": "run"}
        members |= {"RETURN_TYPES": returns, "OUTPUT_NODE": is_output, "run": staticmethod(function)}
        NODE_CLASS_MAPPINGS[name] = type(name, (), members)

    return register


@node("SuiteInvert", IMAGE, image=IMAGE)
def invert(image):
    return (1.0 - image,)


@node("SuiteBare", IMAGE, image=IMAGE)
def bare(image):
    return 1.0 - image


@node("SuiteBareText", ("STRING",), is_output=True)
def bare_text():
    return {"ui": {"text": ["done"]}, "result": "done"}


@node("SuiteSave", (), is_output=True, name=("STRING", {}), percent=INT)
def save(name, percent):
    path = Path(folder_paths.get_output_directory(), name)
    Image.effect_mandelbrot((96, 64), (-2, -1, 1, 1), 50).save(path)
    whole = path.read_bytes()
    path.write_bytes(whole[: len(whole) * percent // 100])
    return {"ui": {"images": [{"filename": name, "subfolder": "", "type": "output"}]}}


@node("SuiteGate", IMAGE, image=IMAGE, is_open=FLAG)
def gate(image, is_open):
    return (image if is_open else ExecutionBlocker(None),)


@node("SuiteMacro", (), is_output=True, image=IMAGE, is_open=FLAG)
def macro(image, is_open):
    graph = GraphBuilder()
    graph.node("PreviewImage", images=graph.node("SuiteGate", image=image, is_open=is_open).out(0))
    return {"result": (), "expand": graph.finalize()}


@node("SuiteWorker", IMAGE, image=IMAGE)
def worker(image):
    def work():
        raise RuntimeError("thumbnail queue is closed")

    thread = threading.Thread(target=work)
    thread.start()
    thread.join()
    return (image,)


@node("SuiteTiler", IMAGE, image=IMAGE)
def tiler(image):
    raise ValueError("No space left on device 0 for another tile")


@node("SuiteParts", IMAGE, image=IMAGE, part=INT, last=INT, raises=FLAG)
def parts(image, part, last, raises):
    if part == last and raises:
        raise RuntimeError("the last part is empty")
    if part != last:
        time.sleep(0.5 if last < 0 else 0)
        queue = PromptServer.instance.prompt_queue
        number, _, prompt, *rest = copy.deepcopy(next(iter(queue.currently_running.values())))
        prompt["2"]["inputs"]["part"] = part + 1
        queue.put((number, str(uuid.uuid4()), prompt, *rest))
    return (image,)


@node("SuiteShow", (), is_output=True, depth=INT, mebibytes=INT)
def show(depth, mebibytes):
    value = "x" * (mebibytes << 20)
    for _ in range(depth):
        value = [value]
    return {"ui": {"text": [value]}}


@node("SuiteRepeat", ("STRING",), text=("STRING", {"forceInput": True}), times=("INT", {"default": 1}))
def repeat(text, times):
    assert times == 3
    return (text * times,)


@node(
    "SuiteStyle",
    IMAGE,
    image=IMAGE,
    style=(["ink", "oil"], {"control_after_generate": True}),
    amount=("FLOAT", {"default": 1.0}),
)
def style(image, style, amount):
    assert (style, amount) == ("oil", 0.5)
    return (image * amount,)


@node("SuiteGain", IMAGE, hidden=Anything(node="UNIQUE_ID"), image=IMAGE)
def gain(image, **more):
    return (image * more["gain"],)


def on_prompt(request):
    if "upsets the handler" in str(request["prompt"]):
        raise KeyError("no such setting")
    return request


PromptServer.instance.add_on_prompt_handler(on_prompt)
