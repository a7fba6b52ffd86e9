"""What each node did during a prompt: one journal per prompt id."""

import asyncio
import contextlib
import functools
import inspect
import threading
import time
import traceback
from contextvars import ContextVar
from typing import Any

from ..guarding import server as guard
from . import (
    calls,
    cases,
    debugger,
    exceptions,
    facts,
    gpu,
    loops,
    model_hooks,
    packages,
    results,
    simulated_card,
    summaries,
)
from .journal import Journal
from .signatures import NEEDED, Hooks

REPEATED_EVENTS = ("execution_error", "execution_interrupted", "execution_cached")
LARGE_RESULT_BYTES = 2**20
CASE_SAMPLER = "SamplerCustomAdvanced"
BULKY_FIELDS = ("current_inputs", "current_outputs", "executed")

# Of the node in hand. A node may run a prompt of its own, whose nodes must not count as its calls.
COUNTS: ContextVar[dict[str, Any]] = ContextVar("counts")


def worker_is_alive() -> bool:
    return Journal.worker is None or Journal.worker.is_alive()


def await_death(worker: threading.Thread) -> None:
    worker.join()
    Journal.record("worker_dead")


def note_packages(during: str) -> None:
    if changes := packages.changes():
        Journal.record("packages", during=during, **changes)


def watch_prompts(executor: Any, nodes: Any, hooks: Hooks) -> None:
    execute, named = executor.execute, hooks.reader("PromptExecutor.execute")

    @functools.wraps(execute)
    def execute_watched(*args: Any, **kwargs: Any) -> Any:
        if Journal.is_open:  # a node's own prompt
            return execute(*args, **kwargs)
        if Journal.worker is None:
            Journal.worker = threading.current_thread()
            threading.Thread(target=await_death, args=(Journal.worker,), daemon=True).start()
        Journal.prompt_id, Journal.written = str(named(args, kwargs)["prompt_id"]), 0
        Journal.is_open, Journal.producers, Journal.lacks = True, {}, set()
        Journal.earlier_threads = set(threading.enumerate()) - {Journal.worker}
        Journal.record("begin", unfit=hooks.unfit())
        note_packages("idle")
        gpu.forget_peak()
        simulated_card.forget_peak()
        cases.begin(named(args, kwargs).get("prompt", {}), named(args, kwargs).get("extra_data", {}))
        try:
            result = execute(*args, **kwargs)
        except BaseException as error:
            # A misspelt FUNCTION raises before its node starts; only the exception knows the class.
            owner = getattr(error, "obj", None)
            types = [name for name, node in nodes.NODE_CLASS_MAPPINGS.items() if node is owner]
            Journal.record("escaped", types=types, **facts.describe(error))
            raise
        finally:
            cases.end()
            simulated_card.end_prompt(args[0])
            if Journal.leftovers:
                model_hooks.stop_waiting()
                Journal.leftovers.look()
            Journal.is_open, Journal.graph, Journal.loop = False, None, None
            note_packages("workflow")
        Journal.record("end", facts=Journal.written + 1, **gpu.account())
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
        Journal.producers[id(result)] = node_id
    return None if has_run else Journal.producers.get(id(result))


def note_causes(result: Any) -> None:
    """ComfyUI reports only the last exception of a chain."""
    with contextlib.suppress(Exception):
        _, details, error = result
        guard.explains(error)
        if causes := facts.causes(traceback.TracebackException.from_exception(error)):
            Journal.record("causes", owner=details["node_id"], causes=causes)
        Journal.record("raised", owner=details["node_id"], chain=(chain := exceptions.chain(error)))
        if Journal.on_failure:
            Journal.on_failure(chain)
        debugger.after_exception(error)


def note_outputs(graph: Any, node: str, outputs: list[Any]) -> None:
    if node == cases.Case.node:
        Journal.record("outputs", node=node, data=cases.describe_outputs(outputs))
    elif cases.Case.node and graph.get_node(node)["class_type"] == CASE_SAMPLER:
        Journal.record("outputs", node=node, data=summaries.of_outputs(outputs[:1]))
    elif not cases.Case.node and graph.get_parent_node_id(node) is None:
        Journal.record("outputs", node=node, data=summaries.of_outputs_in_workflow(outputs))


def watch_nodes(execution: Any, nodes: Any, hooks: Hooks) -> None:
    execute, named = execution.execute, hooks.reader("execute")

    @functools.wraps(execute)
    async def execute_watched(*args: Any, **kwargs: Any) -> Any:
        dynprompt, caches, current_item = map(named(args, kwargs).__getitem__, NEEDED["execute"])
        if Journal.is_open and Journal.graph is None:
            Journal.graph, Journal.loop = dynprompt, asyncio.get_running_loop()
        is_ours = dynprompt is Journal.graph
        node, counts = dynprompt.get_node(current_item), dict[str, Any]()
        if is_ours:
            Journal.record(
                "enter",
                node=current_item,
                owner=dynprompt.get_real_node_id(current_item),
                parent=dynprompt.get_parent_node_id(current_item),
                type=node["class_type"],
                links=[value for value in node.get("inputs", {}).values() if is_link(value)],
            )
            Journal.node, Journal.node_since = current_item, time.monotonic()
            if Journal.on_enter:
                Journal.on_enter(dynprompt, current_item)
        outer_counts = COUNTS.set(counts)
        try:
            result = await execute(*args, **kwargs)
        finally:
            COUNTS.reset(outer_counts)
            Journal.until_node_ends.close()
        if is_ours:
            outcome = result[0].name.lower()
            if outcome == "success" and not hooks.fit("get_output_from_returns"):
                counts["calls"] = counts.get("blocked", 1)
            twin = await find_twin(caches, current_item, bool(counts)) if outcome == "success" else None
            declared = getattr(nodes.NODE_CLASS_MAPPINGS.get(node["class_type"]), "RETURN_TYPES", None)
            if isinstance(declared, (tuple, list)):
                counts["declared"] = len(declared)
                kinds = zip(declared, counts.pop("results", ()), strict=False)
                counts["results"] = [{"declared": results.type_name(t), **seen} for t, seen in kinds]
            if (outputs := counts.pop("outputs", None)) is not None:
                note_outputs(dynprompt, current_item, outputs)
            Journal.record("leave", node=current_item, result=outcome, twin=twin, **counts)
            if outcome == "failure":
                note_causes(result)
        return result

    execution.execute = execute_watched


def watch_blocks(execution: Any) -> None:
    """A node is called once per list item. Count the calls that are blocked."""
    get_output_data = execution.get_output_data

    @functools.wraps(get_output_data)
    async def get_output_data_watched(*args: Any, **kwargs: Any) -> Any:
        on_block, counts = kwargs.get("execution_block_cb"), COUNTS.get({})

        def count_block(blocker: Any) -> Any:
            counts["blocked"] = counts.get("blocked", 0) + 1
            return on_block(blocker) if on_block else blocker

        if "execution_block_cb" in kwargs:
            kwargs["execution_block_cb"] = count_block
        return await get_output_data(*args, **kwargs)

    execution.get_output_data = get_output_data_watched


def watch_calls(execution: Any, hooks: Hooks) -> None:
    get_output_from_returns, named = (
        execution.get_output_from_returns,
        hooks.reader("get_output_from_returns"),
    )

    @functools.wraps(get_output_from_returns)
    def get_output_from_returns_watched(*args: Any, **kwargs: Any) -> Any:
        COUNTS.get({})["calls"] = len(named(args, kwargs)["return_values"])
        outputs = get_output_from_returns(*args, **kwargs)
        if cases.Case.node and not outputs[0] and calls.is_packs(named(args, kwargs).get("obj")):
            COUNTS.get({})["outputs"] = cases.shown_in(outputs[1])
        # With no result at all, nothing is merged. An expansion's is merged once its nodes have run.
        has_expanded = outputs[-1] is True
        if hooks.fit("merge_result_data") and not has_expanded:
            COUNTS.get({}).setdefault("returned", 0)
        return outputs

    execution.get_output_from_returns = get_output_from_returns_watched


def watch_results(execution: Any, hooks: Hooks) -> None:
    merge_result_data, named = execution.merge_result_data, hooks.reader("merge_result_data")

    @functools.wraps(merge_result_data)
    def merge_result_data_watched(*args: Any, **kwargs: Any) -> Any:
        returns = named(args, kwargs)["results"]
        # Merging may raise, also for a result of the right length.
        if container := results.odd_container(returns):
            COUNTS.get({}).update(container=container, returned=0)
        else:
            COUNTS.get({})["returned"] = min(map(len, returns), default=0)
        outputs = merge_result_data(*args, **kwargs)
        is_packs = calls.is_packs(named(args, kwargs).get("obj"))
        described = [results.describe(items, is_packs or bool(Journal.leftovers)) for items in outputs]
        COUNTS.get({}).update(returned=len(outputs), results=described)
        if is_packs or cases.Case.node:
            COUNTS.get({})["outputs"] = outputs
        return outputs

    execution.merge_result_data = merge_result_data_watched


def watch_events(server: Any) -> None:
    """Some errors go to the socket alone, and are lost if nobody listens just then."""
    send = server.send_sync

    @functools.wraps(send)
    def send_watched(event: Any, data: Any, *args: Any, **kwargs: Any) -> Any:
        if isinstance(data, dict) and data.get("prompt_id") == Journal.prompt_id:
            if loops.is_oversized_progress(event, data):
                return None
            if event in REPEATED_EVENTS:
                slim = {key: value for key, value in data.items() if key not in BULKY_FIELDS}
                Journal.record("event", type=event, data=loops.with_short_ids(slim))
            elif event == "executed" and (size := results.text_size(data.get("output"))) > LARGE_RESULT_BYTES:
                Journal.record("large_result", node=data.get("node"), bytes=size)
        return send(event, data, *args, **kwargs)

    server.send_sync = send_watched


def watch_queue(queue: Any) -> None:
    """A workflow may queue its own continuation."""
    put = queue.put

    @functools.wraps(put)
    def put_watched(item: Any, *args: Any, **kwargs: Any) -> Any:
        if Journal.is_open:
            with contextlib.suppress(LookupError, TypeError):
                Journal.record("queued", prompt_id=str(item[1]))
        return put(item, *args, **kwargs)

    queue.put = put_watched


def watch(execution: Any, server: Any, nodes: Any, hooks: Hooks) -> None:
    """Each hook that fits is set, so that a change in ComfyUI costs only the checks that rest on it."""
    if hooks.fit("PromptExecutor.execute"):
        watch_prompts(execution.PromptExecutor, nodes, hooks)
    if hooks.fit("execute"):
        watch_nodes(execution, nodes, hooks)
    if hooks.fit("get_output_data"):
        watch_blocks(execution)
    if hooks.fit("get_output_from_returns"):
        watch_calls(execution, hooks)
    if hooks.fit("merge_result_data"):
        watch_results(execution, hooks)
    if hooks.fit("_async_map_node_over_list"):
        calls.watch(execution, hooks)
    watch_events(server)
    watch_queue(server.prompt_queue)
