"""Whether ComfyUI calls the functions that a node has put into a model. Wrapping them would change them."""

import sys
from collections.abc import Iterator
from types import FrameType
from typing import Any

from . import origins
from .journal import Journal
from .origins import Place, is_a

DEEPEST = 6
# Only a sampling with a mask calls this one.
CONDITIONAL = ("denoise_mask_function",)


def places_in(value: Any, depth: int = DEEPEST) -> Iterator[Place]:
    if depth and is_a(value, dict):
        value = [member for key, member in dict.items(value) if key not in CONDITIONAL]
    if depth and is_a(value, list, tuple):
        for member in value:
            yield from places_in(member, depth - 1)
    elif not is_a(value, type):
        yield from (place for place in origins.definitions(value) if place.pack != origins.OWN_PACK)


def of_models(values: list[Any]) -> tuple[set[Place], set[Place]]:
    """Those inside the network, which depend on its family, and all of them."""
    inner: set[Place] = set()
    outer: set[Place] = set()
    for model in (each for each in values if type(each).__name__.startswith("ModelPatcher")):
        options = model.model_options.get("transformer_options", {})
        inner.update(places_in([options.get("patches"), options.get("patches_replace")]))
        outer.update(places_in([model.model_options, model.object_patches, model.wrappers]))
    return inner, outer


def await_call(node: str, given: list[Any], returned: list[Any]) -> None:
    """Until the first call, or the prompt's end."""
    hooks = next(filter(None, map(set.difference, of_models(returned), of_models(given))), None)
    if not hooks:
        return
    first = min(hooks)
    Journal.record("hooked", node=node, file=first.file, line=first.line)
    lines = {place.line for place in hooks}

    def on_event(frame: FrameType, event: str, argument: Any) -> None:
        code = frame.f_code
        if code.co_firstlineno in lines and hooks & {*origins.in_pack(code.co_filename, code.co_firstlineno)}:
            stop_waiting()
            Journal.record("hook_called", node=node)

    sys.setprofile(on_event)


def stop_waiting() -> None:
    sys.setprofile(None)
