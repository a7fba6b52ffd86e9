"""What each node did during a prompt: one journal per prompt id."""

import asyncio
import contextlib
import functools
import inspect
import threading
import traceback
from contextvars import ContextVar
from typing import Any

from . import facts, packages, results

# The private functions that we wrap, with the leading parameters that the wrappers rely on.
HOOKS = {
    "execute": ["server", "dynprompt", "caches", "current_item"],
    "get_output_data": ["prompt_id", "unique_id", "obj", "input_data_all", "execution_block_cb"],
    "get_output_from_returns": ["return_values"],
    "merge_result_data": ["results"],
    "PromptExecutor.execute": ["self", "prompt", "prompt_id"],
}
REPEATED_EVENTS = ("execution_error", "execution_interrupted", "execution_cached")
BULKY_FIELDS = ("current_inputs", "current_outputs", "executed")

# Of the node in hand. A node may run a prompt of its own, whose nodes must not count as its calls.
COUNTS: ContextVar[dict[str, Any]] = ContextVar("counts")


class Journal:
    """The prompt that the worker is on. It takes one node at a time, async nodes included."""

    prompt_id = ""
    written = 0
    is_open = False
    graph: Any = None
    makers: dict[int, str] = {}  # from the identity of a cached result to the node that made it
    worker: threading.Thread | None = None
    loop: asyncio.AbstractEventLoop | None = None

    @classmethod
    def record(cls, fact: str, **details: Any) -> None:
        cls.written += 1
        facts.record(cls.prompt_id, fact, **details)


def unfit_hooks(execution: Any) -> list[str]:
    unfit = []
    for path, expected in HOOKS.items():
        try:
            function: Any = functools.reduce(getattr, path.split("."), execution)
            fits = list(inspect.signature(function).parameters)[: len(expected)] == expected
        except AttributeError:
            fits = False
        if not fits:
            unfit.append(f"execution.{path}")
    return unfit


def worker_is_alive() -> bool:
    return Journal.worker is None or Journal.worker.is_alive()


def await_death(worker: threading.Thread) -> None:
    worker.join()
    Journal.record("worker_dead")


def note_packages(during: str) -> None:
    if changes := packages.changes():
        Journal.record("packages", during=during, **changes)


def watch_prompts(executor: Any, nodes: Any) -> None:
    execute = executor.execute

    @functools.wraps(execute)
    def execute_watched(self: Any, prompt: Any, prompt_id: Any, *args: Any, **kwargs: Any) -> Any:
        if Journal.is_open:  # a node's own prompt
            return execute(self, prompt, prompt_id, *args, **kwargs)
        if Journal.worker is None:
            Journal.worker = threading.current_thread()
            threading.Thread(target=await_death, args=(Journal.worker,), daemon=True).start()
        Journal.prompt_id, Journal.written = str(prompt_id), 0
        Journal.is_open, Journal.makers = True, {}
        Journal.record("begin")
        note_packages("idle")
        try:
            result = execute(self, prompt, prompt_id, *args, **kwargs)
        except BaseException as error:
            # A misspelt FUNCTION raises before its node starts; only the exception knows the class.
            owner = getattr(error, "obj", None)
            types = [name for name, node in nodes.NODE_CLASS_MAPPINGS.items() if node is owner]
            Journal.record("escaped", types=types, **facts.describe(error))
            raise
        finally:
            Journal.is_open, Journal.graph, Journal.loop = False, None, None
            note_packages("workflow")
        Journal.record("end", facts=Journal.written + 1)
        return result

    executor.execute = execute_watched


def is_link(value: Any) -> bool:
    return isinstance(value, list) and len(value) == 2 and type(value[0]) is str and type(value[1]) is int


async def find_twin(caches: Any, node_id: str, has_run: bool) -> str | None:
    """ComfyUI runs identical nodes once, and gives the others the very same cached result."""
    result = None
    with contextlib.suppress(Exception):
        lookup = caches.outputs.get(node_id)
        result = await lookup if inspect.isawaitable(lookup) else lookup
    if has_run and result is not None:
        Journal.makers[id(result)] = node_id
    return None if has_run else Journal.makers.get(id(result))


def note_causes(result: Any) -> None:
    """ComfyUI reports only the last exception of a chain."""
    with contextlib.suppress(Exception):
        _, details, error = result
        if causes := facts.causes(traceback.TracebackException.from_exception(error)):
            Journal.record("causes", owner=details["node_id"], causes=causes)
        if files := facts.callee_files(error):
            Journal.record("callee", files=files)


def watch_nodes(execution: Any, nodes: Any) -> None:
    execute = execution.execute

    @functools.wraps(execute)
    async def execute_watched(
        server: Any, dynprompt: Any, caches: Any, current_item: Any, *args: Any, **kwargs: Any
    ) -> Any:
        if Journal.is_open and Journal.graph is None:
            Journal.graph, Journal.loop = dynprompt, asyncio.get_running_loop()
        is_ours = dynprompt is Journal.graph
        node, counts = dynprompt.get_node(current_item), dict[str, Any]()
        if is_ours:
            Journal.record(
                "enter",
                node=current_item,
                owner=dynprompt.get_real_node_id(current_item),
                type=node["class_type"],
                links=[value for value in node.get("inputs", {}).values() if is_link(value)],
            )
        outer_counts = COUNTS.set(counts)
        try:
            result = await execute(server, dynprompt, caches, current_item, *args, **kwargs)
        finally:
            COUNTS.reset(outer_counts)
        if is_ours:
            outcome = result[0].name.lower()
            twin = await find_twin(caches, current_item, bool(counts)) if outcome == "success" else None
            declared = getattr(nodes.NODE_CLASS_MAPPINGS.get(node["class_type"]), "RETURN_TYPES", None)
            if isinstance(declared, (tuple, list)):
                counts["declared"] = len(declared)
                kinds = zip(declared, counts.pop("results", ()), strict=False)
                counts["results"] = [{"declared": results.type_name(t), "kind": kind} for t, kind in kinds]
            Journal.record("leave", node=current_item, result=outcome, twin=twin, **counts)
            if outcome == "failure":
                note_causes(result)
        return result

    execution.execute = execute_watched


def watch_calls(execution: Any) -> None:
    """A node is called once per list item. Count the calls, the blocked ones and the outputs."""
    get_output_data = execution.get_output_data
    get_output_from_returns = execution.get_output_from_returns
    merge_result_data = execution.merge_result_data

    @functools.wraps(get_output_data)
    async def get_output_data_watched(*args: Any, **kwargs: Any) -> Any:
        on_block, counts = kwargs.get("execution_block_cb"), COUNTS.get({})

        def count_block(blocker: Any) -> Any:
            counts["blocked"] = counts.get("blocked", 0) + 1
            return on_block(blocker) if on_block else blocker

        if "execution_block_cb" in kwargs:
            kwargs["execution_block_cb"] = count_block
        return await get_output_data(*args, **kwargs)

    @functools.wraps(get_output_from_returns)
    def get_output_from_returns_watched(return_values: Any, *args: Any, **kwargs: Any) -> Any:
        COUNTS.get({}).update(calls=len(return_values), returned=0)
        return get_output_from_returns(return_values, *args, **kwargs)

    @functools.wraps(merge_result_data)
    def merge_result_data_watched(*args: Any, **kwargs: Any) -> Any:
        outputs = merge_result_data(*args, **kwargs)
        COUNTS.get({}).update(returned=len(outputs), results=[results.kind(items) for items in outputs])
        return outputs

    execution.get_output_data = get_output_data_watched
    execution.get_output_from_returns = get_output_from_returns_watched
    execution.merge_result_data = merge_result_data_watched


def watch_events(server: Any) -> None:
    """Some errors go to the socket alone, and are lost if nobody listens just then."""
    send = server.send_sync

    @functools.wraps(send)
    def send_watched(event: Any, data: Any, *args: Any, **kwargs: Any) -> Any:
        if event in REPEATED_EVENTS and isinstance(data, dict) and data.get("prompt_id") == Journal.prompt_id:
            Journal.record("event", type=event, data={k: v for k, v in data.items() if k not in BULKY_FIELDS})
        return send(event, data, *args, **kwargs)

    server.send_sync = send_watched


def watch(execution: Any, server: Any, nodes: Any) -> None:
    watch_prompts(execution.PromptExecutor, nodes)
    watch_nodes(execution, nodes)
    watch_calls(execution)
    watch_events(server)
