import asyncio
import ctypes
import logging
import os
import resource
import sys
import time

import comfy.model_management
import comfy.utils
import torch
from comfy_execution.graph_utils import ExecutionBlocker, GraphBuilder
from PIL import Image
from server import PromptServer

NODE_CLASS_MAPPINGS = {}
INT = ("INT", {"default": 0, "min": 0, "max": 2**64 - 1})
SECONDS = ("FLOAT", {"default": 0.1, "min": 0.0, "max": 3600.0})


class Probe:
    """One INT in, one INT out. Subclasses register themselves by class name."""

    CATEGORY = "probe"
    FUNCTION = "run"
    RETURN_TYPES = ("INT",)
    INPUTS = {"value": INT}

    def __init_subclass__(cls):
        NODE_CLASS_MAPPINGS[cls.__name__] = cls

    @classmethod
    def INPUT_TYPES(cls):
        return {"required": dict(cls.INPUTS)}

    def run(self, value):
        return (value,)


class ProbeInt(Probe):
    pass


class ProbeSink(Probe):
    OUTPUT_NODE = True
    RETURN_TYPES = ()

    def run(self, value):
        return {"ui": {"text": [str(value)], "value": [value]}}


class ProbeQuietSink(Probe):
    """An output node with no ui result, like many save nodes."""

    OUTPUT_NODE = True
    RETURN_TYPES = ()

    def run(self, value):
        return ()


class ProbeCount(Probe):
    """Returns how often it has really run in this process."""

    calls = 0

    def run(self, value):
        ProbeCount.calls += 1
        return (ProbeCount.calls,)


class ProbeRaise(Probe):
    def run(self, value):
        raise ValueError("probe: deliberate failure")


class ProbeInitRaises(Probe):
    def __init__(self):
        raise RuntimeError("probe: constructor failed")


class ProbeBadFunction(Probe):
    FUNCTION = "misspelt"


class ProbeSwallow(Probe):
    def run(self, value):
        logging.error("probe: caught an error and carried on")
        return (value,)


class ProbeSleep(Probe):
    INPUTS = {"value": INT, "seconds": SECONDS, "polls": ("BOOLEAN", {"default": False})}

    def run(self, value, seconds, polls):
        if not polls:
            time.sleep(seconds)
            return (value,)
        end = time.monotonic() + seconds
        while time.monotonic() < end:
            comfy.model_management.throw_exception_if_processing_interrupted()
            time.sleep(0.01)
        return (value,)


class ProbeSleepSink(Probe):
    OUTPUT_NODE = True
    RETURN_TYPES = ()
    INPUTS = {"value": INT, "seconds": SECONDS}

    def run(self, value, seconds):
        time.sleep(seconds)
        return {"ui": {"value": [value]}}


class ProbeHoldGil(Probe):
    """Sleeps in C without releasing the GIL, so HTTP stalls too."""

    INPUTS = {"value": INT, "seconds": SECONDS}

    def run(self, value, seconds):
        time.sleep(0.2)
        ctypes.PyDLL(None).sleep(int(seconds))
        return (value,)


class ProbeSelfInterrupt(Probe):
    def run(self, value):
        raise comfy.model_management.InterruptProcessingException()


class ProbeBlock(Probe):
    INPUTS = {"value": INT, "message": ("STRING", {"default": ""})}

    def run(self, value, message):
        return (ExecutionBlocker(message or None),)


class ProbeLazy(Probe):
    INPUTS = {"pick": (["a", "b"],), "a": ("INT", {"lazy": True}), "b": ("INT", {"lazy": True})}

    def check_lazy_status(self, pick, a=None, b=None):
        return [pick] if (a if pick == "a" else b) is None else []

    def run(self, pick, a=None, b=None):
        return (a if pick == "a" else b,)


class ProbeExpand(Probe):
    INPUTS = {"value": INT, "mode": (["ok", "raise", "cycle", "unknown"],)}

    def run(self, value, mode):
        graph = GraphBuilder()
        first = graph.node("ProbeInt", value=value)
        kind = {"raise": "ProbeRaise", "unknown": "ProbeNoSuchNode"}.get(mode, "ProbeInt")
        second = graph.node(kind, value=first.out(0))
        if mode == "cycle":
            first.set_input("value", second.out(0))
        if mode == "ok":
            graph.node("ProbeSink", value=second.out(0))
        return {"result": (second.out(0),), "expand": graph.finalize()}


class ProbeAsync(Probe):
    INPUTS = {"value": INT, "seconds": SECONDS, "mode": (["ok", "raise", "cancel", "linger"],)}

    async def run(self, value, seconds, mode):
        if mode == "linger":  # leaves a job in the loop's default executor
            asyncio.get_running_loop().run_in_executor(None, time.sleep, seconds)
            return (value,)
        await asyncio.sleep(seconds)
        if mode == "raise":
            raise ValueError("probe: async failure")
        if mode == "cancel":
            raise asyncio.CancelledError()
        return (value,)


class ProbeDie(Probe):
    INPUTS = {"value": INT, "how": (["sys_exit", "keyboard_interrupt", "os_exit", "segfault"],)}

    def run(self, value, how):
        time.sleep(0.1)  # let the POST reply and the first events leave
        if how == "sys_exit":
            sys.exit(0)
        if how == "keyboard_interrupt":
            raise KeyboardInterrupt()
        if how == "os_exit":
            os._exit(0)
        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
        ctypes.string_at(0)


class ProbeIsChangedRaises(Probe):
    @classmethod
    def IS_CHANGED(cls, value):
        raise RuntimeError("probe: IS_CHANGED failed")


class ProbeAlwaysChanged(Probe):
    @classmethod
    def IS_CHANGED(cls, value):
        return float("nan")


class ProbeIsChangedObject(Probe):
    @classmethod
    def IS_CHANGED(cls, value):
        return b"digest"


class ProbeValidate(Probe):
    INPUTS = {"value": INT, "mode": (["raise", "reject"],)}

    @classmethod
    def VALIDATE_INPUTS(cls, mode):
        if mode == "raise":
            raise RuntimeError("probe: VALIDATE_INPUTS failed")
        return "probe: rejected"

    def run(self, value, mode):
        return (value,)


class ProbeUi(Probe):
    OUTPUT_NODE = True
    RETURN_TYPES = ()
    KINDS = {
        "nan": lambda: [float("nan"), float("inf"), float("-inf")],
        "bytes": lambda: [b"raw"],
        "tensor": lambda: [torch.zeros(1)],
        "big": lambda: ["x" * 20_000_000],
        "bare_string": lambda: "abc",
        "scalar": lambda: 5,
        "odd_text": lambda: ["nul\0 lone\ud800 astral\U0001f600 esc\x1b[31m"],
    }
    INPUTS = {"value": INT, "kind": (list(KINDS),)}

    def run(self, value, kind):
        return {"ui": {"text": self.KINDS[kind]()}}


class ProbeReturn(Probe):
    """Declares two outputs and returns something else."""

    RETURN_TYPES = ("INT", "INT")
    INPUTS = {"value": INT, "mode": (["short", "long", "none", "wrong_type", "empty_dict"],)}

    def run(self, value, mode):
        return {
            "short": (value,),
            "long": (value,) * 3,
            "none": None,
            "wrong_type": ("text", "text"),
            "empty_dict": {},
        }[mode]


class ProbePreview(Probe):
    def run(self, value):
        bar = comfy.utils.ProgressBar(2)
        for step, fmt in enumerate(("JPEG", "PNG"), 1):
            bar.update_absolute(step, 2, (fmt, Image.new("RGB", (8, 8), "red"), 8))
        PromptServer.instance.send_progress_text("hello", "2")
        return (value,)


class ProbeCustomEvent(Probe):
    def run(self, value):
        PromptServer.instance.send_sync("probe.object", {"value": value})
        PromptServer.instance.send_sync("probe.string", "just text")
        PromptServer.instance.send_sync("probe.null", None)
        return (value,)


class ProbeFlood(Probe):
    INPUTS = {"value": INT, "megabytes": ("INT", {"default": 100, "min": 1, "max": 100})}

    def run(self, value, megabytes):
        for _ in range(megabytes * 10):
            print("y" * 99_999)
        return (value,)


class ProbeImage(Probe):
    RETURN_TYPES = ("IMAGE",)

    def run(self, value):
        return (torch.full((1, 8, 8, 3), value % 256 / 255),)


class ProbeTruthySink(ProbeSink):
    """Listed as an output node by /object_info, but never chosen to run."""

    OUTPUT_NODE = 1


class ProbeEmptyList(Probe):
    OUTPUT_IS_LIST = (True,)

    def run(self, value):
        return ([],)


class ProbeSlowValidate(Probe):
    INPUTS = {"value": INT, "seconds": SECONDS}

    @classmethod
    def VALIDATE_INPUTS(cls, seconds):
        time.sleep(seconds)
        return True

    def run(self, value, seconds):
        return (value,)
