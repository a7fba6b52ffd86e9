"""What a pack's node does to its inputs, and whether its IS_CHANGED raises."""

import contextlib
import functools
import sys
import threading
import zlib
from collections.abc import Awaitable
from typing import Any

from . import cases, constructing, facts, gpu, kept_models, logged, model_hooks, origins, summaries
from .journal import Journal
from .origins import is_a
from .signatures import Hooks

CHANGE_CHECKS = ("IS_CHANGED", "fingerprint_inputs")
SAMPLED_VALUES = 2**20
DEEPEST = 6


def tensor_state(tensor: Any) -> Any:
    """Tensors that are made in inference mode have no version counter."""
    torch = sys.modules["torch"]
    if tensor.is_meta or tensor.is_nested or tensor.layout != torch.strided:
        return None
    sample = summaries.thinned(tensor.detach(), SAMPLED_VALUES)
    values = sample.cpu().flatten().clone(memory_format=torch.contiguous_format)
    return tuple(tensor.shape), zlib.crc32(values.view(torch.uint8).numpy())


def state(value: Any, depth: int = DEEPEST) -> Any:
    torch = sys.modules["torch"]
    if type(value) is torch.Tensor:
        return tensor_state(value)
    if depth and is_a(value, dict):
        return {repr(key): state(member, depth - 1) for key, member in dict.items(value)}
    if depth and is_a(value, list, tuple):
        return [state(item, depth - 1) for item in value]
    return repr(value) if type(value) in (int, float, str, bool) else None


def shared_state(value: Any) -> Any:
    """Of ComfyUI's own types, which other nodes get too. A pack's own may be meant to change."""
    if type(value).__name__.startswith("ModelPatcher"):
        return value.patches_uuid, sorted(value.object_patches), state(value.model_options)
    is_latent_or_sound = is_a(value, dict) and ("samples" in value or "waveform" in value)
    pair: Any = value[0] if is_a(value, list) and value else None
    is_conditioning = is_a(pair, list, tuple) and len(pair) == 2 and is_a(pair[1], dict)
    is_tensor = is_a(value, sys.modules["torch"].Tensor)
    return state(value) if is_tensor or is_latent_or_sound or is_conditioning else None


def input_states(inputs: dict[str, Any]) -> dict[str, Any]:
    try:
        return {name: [shared_state(each) for each in values] for name, values in inputs.items()}
    except Exception:  # an odd tensor costs this check, and must not fail the node
        return {}


def is_packs(node: Any) -> bool:
    return str(getattr(node, "RELATIVE_PYTHON_MODULE", "")).startswith("custom_nodes")


def place_of(node: Any, function: str) -> dict[str, Any]:
    """V3's FUNCTION is ComfyUI's own wrapper around execute."""
    methods = (getattr(node, name, None) for name in (function, "execute"))
    place = next((place for method in methods for place in origins.definitions(method)), None)
    return {"file": place.file, "line": place.line} if place else {}


def only_raises(node: type, function: str) -> bool:
    own = vars(node)
    return constructing.only_raises(
        origins.unbound(own.get("execute" if constructing.is_v3(node) else function))
    )


def begin_work(node: Any, function: str, about: dict[str, Any], inputs: dict[str, Any]) -> None:
    if Journal.leftovers:
        Journal.leftovers.before_call(about["node"], node.RELATIVE_PYTHON_MODULE.partition(".")[2])
    Journal.calling = about["node"]
    if cases.has_pictures_on_card(about["node"], inputs):
        about = {**about, "has_pictures_on_card": True}
    Journal.record(
        "call", only_raises=only_raises(node if is_a(node, type) else type(node), function), **about
    )


def returned_values(results: list[Any]) -> list[Any]:
    """A node returns a tuple, a dict with one, or V3's NodeOutput."""
    rows = (each.get("result") if is_a(each, dict) else getattr(each, "args", each) for each in results)
    return [value for row in rows if is_a(row, tuple, list) for value in row]


async def validated(validation: Awaitable[Any], function: str) -> Any:
    """ComfyUI makes a refusal of whatever it raises."""
    try:
        return await validation
    except Exception as error:
        logged.note(error, f"a {function}")
        raise


def watch(execution: Any, hooks: Hooks) -> None:
    call, named = execution._async_map_node_over_list, hooks.reader("_async_map_node_over_list")

    @functools.wraps(call)
    async def call_watched(*args: Any, **kwargs: Any) -> Any:
        given = named(args, kwargs)
        node, function, inputs = given["obj"], given["func"], given["input_data_all"]
        if Journal.leftovers and is_packs(node) and function.lower() == "validate_inputs":
            return await validated(call(*args, **kwargs), function)
        if not is_packs(node) or threading.current_thread() is not Journal.worker or not Journal.is_open:
            return await call(*args, **kwargs)
        about = {"node": given["unique_id"], **place_of(node, function)}
        is_work = function == getattr(node, "FUNCTION", None)
        is_tested = about["node"] == cases.Case.node
        if is_work and is_tested:
            cases.before_call(node, function, inputs)
        before = input_states(inputs) if is_work else {}
        if is_work:
            begin_work(node, function, about, inputs)
        try:
            results = await call(*args, **kwargs)
        except Exception as error:
            if function in CHANGE_CHECKS:
                Journal.record("change_check_raised", function=function, **about, **facts.describe(error))
            raise
        finally:
            Journal.calling = None
        gpu.await_kernels()
        if is_tested and function in CHANGE_CHECKS:
            cases.note_change_check(node, function, results)
        if is_work and Journal.leftovers:
            with contextlib.suppress(Exception):  # a model of the pack's own may lack ComfyUI's fields
                given_values = [each for values in inputs.values() for each in values]
                node_type = Journal.graph.get_node(about["node"])["class_type"]
                kept_models.note(node_type, given_values + returned_values(results))
                model_hooks.await_call(about["node"], given_values, returned_values(results))
        after = input_states({name: inputs[name] for name in before if name in inputs})
        if changed := [name for name in after if after[name] != before[name]]:
            Journal.record("inputs_changed", changed=changed, **about)
        return results

    execution._async_map_node_over_list = call_watched
