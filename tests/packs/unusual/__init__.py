"""Nodes that work for their users, in ways that are easy to misread."""

import asyncio
import os
import subprocess
import sys
import threading
import time

import execution
from comfy_api.latest import io
from comfy_execution.graph import ExecutionBlocker
from comfy_execution.graph_utils import GraphBuilder
from server import PromptServer

# As packs do before they import a script that parses the command line.
sys.argv = [""]


class Node:
    FUNCTION = "run"
    RETURN_TYPES = ("INT",)

    @classmethod
    def INPUT_TYPES(cls):
        return {"required": {"value": ("INT", {})}}


class Show(Node):
    OUTPUT_NODE = True
    RETURN_TYPES = ()

    def run(self, value):
        return {"ui": {"text": [str(value)]}}


class Spread(Node):
    """Returns as many outputs as it is asked for."""

    RETURN_TYPES = ("INT",) * 3

    def run(self, value):
        return tuple(range(value))


class Range(Node):
    OUTPUT_IS_LIST = (True,)

    def run(self, value):
        return (list(range(value)),)


class OddOnly(Node):
    def run(self, value):
        return (value if value % 2 else ExecutionBlocker(None),)


class Sum(Node):
    """Asks for its inputs one by one, which fixes the order in which their sources run."""

    @classmethod
    def INPUT_TYPES(cls):
        return {"required": dict.fromkeys(("value", "second", "third"), ("INT", {"lazy": True}))}

    def check_lazy_status(self, **inputs):
        return [name for name in ("value", "second", "third") if inputs[name] is None][:1]

    def run(self, **inputs):
        return (sum(inputs.values()),)


class Total(Node):
    @classmethod
    def INPUT_TYPES(cls):
        return {"required": dict.fromkeys(("value", "second", "third"), ("INT", {}))}

    def run(self, **inputs):
        return (sum(inputs.values()),)


class Pair(Node):
    @classmethod
    def INPUT_TYPES(cls):
        return {"required": {"value": ("INT", {}), "names": ("NAMES", {})}}

    def run(self, value, names):
        return (value + len(names),)


class Countdown(Node):
    def run(self, value):
        if not value:
            return (0,)
        graph = GraphBuilder()
        return {"result": (graph.node("Countdown", value=value - 1).out(0),), "expand": graph.finalize()}


class Loop(Node):
    """As in ComfyUI's own loops, each round's nodes are named after the last round's, so ids grow fast."""

    @classmethod
    def INPUT_TYPES(cls):
        inputs = {"value": ("INT", {}), "body": ("INT", {"rawLink": True}), "blocks": ("BOOLEAN", {})}
        return {"required": inputs}

    def run(self, value, body, blocks):
        graph = GraphBuilder()
        again = graph.node("Spread", body[0], value=3)
        if not value:
            graph.node("Show", value=graph.node("Refuse", value=0).out(0) if blocks else again.out(0))
            return {"result": (0,), "expand": graph.finalize()}
        rest = graph.node("Loop", "Recurse", value=value - 1, body=again.out(0), blocks=blocks)
        return {"result": (rest.out(0),), "expand": graph.finalize()}


class Refuse(Node):
    def run(self, value):
        return (ExecutionBlocker("refused"),)


class SaysDone(Node):
    """Clears the page's highlight with the event that also ends a prompt."""

    def run(self, value):
        server = PromptServer.instance
        server.send_sync("executing", {"node": None, "prompt_id": server.last_prompt_id}, server.client_id)
        time.sleep(1)
        return (value,)


def inner_run():
    """An executor, with the arguments for a prompt whose ids are those of the outer one."""
    prompt = {
        "1": {"class_type": "Spread", "inputs": {"value": 1}},
        "2": {"class_type": "Show", "inputs": {"value": ["1", 0]}},
    }
    server = PromptServer.instance
    executor = execution.PromptExecutor(server, cache_args={"lru": 0, "ram": 0, "ram_inactive": 0})
    return executor, (prompt, "inner", {"client_id": server.client_id}, ["2"])


class NestedInThread(Node):
    def run(self, value):
        executor, arguments = inner_run()
        thread = threading.Thread(target=executor.execute, args=arguments)
        thread.start()
        thread.join()
        assert executor.success
        return (value,)


class NestedAsync(Node):
    async def run(self, value):
        executor, arguments = inner_run()
        await asyncio.sleep(0.01)
        await executor.execute_async(*arguments)
        assert executor.success
        return (value,)


class Background(Node):
    """Waits for a process that its shell has left behind."""

    def run(self, value):
        pid = int(subprocess.check_output("sleep 0.2 >/dev/null & echo $!", shell=True))
        for _ in range(100):
            try:
                os.kill(pid, 0)
            except ProcessLookupError:
                return (value,)
            time.sleep(0.1)
        raise RuntimeError("the process never went away")


class PatchesLate(Node):
    """Wraps ComfyUI's executor on first use, and passes the arguments on by name."""

    def run(self, value):
        execute = execution.execute

        async def wrapper(server, dynprompt, caches, current_item, *rest):
            names = "extra_data executed prompt_id execution_list pending_subgraph_results"
            names += " pending_async_nodes ui_outputs"
            execution.execute = execute
            others = dict(zip(names.split(), rest, strict=False))
            return await execute(
                server, dynprompt=dynprompt, caches=caches, current_item=current_item, **others
            )

        execution.execute = wrapper
        return (value,)


class Modern(io.ComfyNode):
    @classmethod
    def define_schema(cls):
        return io.Schema(node_id="Modern", inputs=[io.Int.Input("value")], is_output_node=True)

    @classmethod
    async def execute(cls, value):
        await asyncio.sleep(0.01)
        return io.NodeOutput(ui={"text": [str(value)]})


NODE_CLASS_MAPPINGS = {node.__name__: node for node in [*Node.__subclasses__(), Modern]}
