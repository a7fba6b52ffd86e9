"""What lies on the simulated card, and whose code put it there."""

import functools
import gc
import sys
from typing import Any, NamedTuple

from . import cases, exceptions, importing, origins
from .journal import Journal


class Origin(NamedTuple):
    prompt_id: str
    node_type: str
    place: origins.Place | None  # where it was the pack's own code, and not ComfyUI's on its behalf


class Card:
    allocations: Any = None  # while there is one
    refused_in = ""  # the id of a prompt


def start(_torch: Any = None) -> None:
    from ..simulated_gpu import faults, memory
    from ..simulated_gpu.start import simulate

    simulate()
    Card.allocations = memory.Allocation
    Card.allocations.find_origin = find_origin
    faults.Listener.on_fault = note_refusal
    # ComfyUI's kernels have twins in plain torch.
    importing.once_imported("comfy_kitchen", lambda kitchen: kitchen.registry.disable("cuda"))


@functools.cache
def owner_of(file: str) -> str | None:
    return exceptions.origin_of(file)


def calling_place() -> origins.Place | None:
    """None unless the nearest code that is no library's is a pack's."""
    frame: Any = sys._getframe()
    while frame and not owner_of(frame.f_code.co_filename):
        frame = frame.f_back
    is_packs = frame and owner_of(frame.f_code.co_filename) == "pack"
    return next(origins.in_pack(frame.f_code.co_filename, frame.f_lineno)) if is_packs else None


def find_origin() -> Origin | None:
    node = Journal.calling or cases.Case.node
    if not node or not Journal.graph:
        return None
    return Origin(Journal.prompt_id, Journal.graph.get_node(node)["class_type"], calling_place())


def note_refusal(error: Exception) -> None:
    """The first of a prompt, since the pack may catch it."""
    if Journal.is_open and Card.refused_in != Journal.prompt_id and (place := calling_place()):
        Card.refused_in = Journal.prompt_id
        Journal.record("card_refused", what=str(error), **place._asdict())


def forget_peak() -> None:
    if Card.allocations:
        Card.allocations.peak_of_prompt = Card.allocations.total


def holders() -> dict[str, Any]:
    """By the type of a node: the bytes that its code put there, with the line of the largest part."""
    found: dict[str, Any] = {}
    for each in sorted(Card.allocations.live, key=lambda each: each.size):
        holder = found.setdefault(each.origin.node_type, {"bytes": 0, "own_bytes": 0})
        holder["bytes"] += each.size
        if place := each.origin.place:
            holder.update(own_bytes=holder["own_bytes"] + each.size, file=place.file, line=place.line)
    return found


def forget_results(cache: Any, node: str) -> None:
    """The node's and those after it, so that the same prompt runs it again with no model to load."""
    fed, count = {node}, 0
    while count < len(fed):
        count = len(fed)
        for each in Journal.graph.all_node_ids():
            inputs = Journal.graph.get_node(each).get("inputs", {}).values()
            if any(type(link) is list and link and str(link[0]) in fed for link in inputs):
                fed.add(each)
    for each in fed:
        cache.cache.pop(cache.cache_key_set.get_data_key(each), None)


def end_prompt(executor: Any) -> None:
    if not Card.allocations:
        return
    if cases.Case.is_replay and cases.Case.node and Journal.graph:
        forget_results(executor.caches.outputs, cases.Case.node)
    if frees := cases.Case.frees_card:
        with sys.modules["torch"].inference_mode():  # as when a node makes room, since the models run again
            sys.modules["comfy.model_management"].unload_all_models()
        gc.collect()
    mine = [each for each in list(Card.allocations.live) if each.origin.prompt_id == Journal.prompt_id]
    Journal.record(
        "card",
        bytes=Card.allocations.total,
        peak_bytes=Card.allocations.peak_of_prompt,
        kept_bytes=sum(each.size for each in mine if each.origin.place),
        data=holders() if frees else None,
    )
