"""What smoke needs to know of the node that a case is for: its inputs, its lines and its IS_CHANGED."""

import contextlib
import inspect
import os
import re
import sys
import zlib
from typing import Any

from ..lines import uses
from ..lines.tracer import Tracing
from . import debugger, pictures, summaries
from .journal import Journal
from .origins import is_a

MAY_VARY = re.compile(
    r"\b(rand\w*|secrets|uuid\w*|time|datetime|os|open|Path|requests|urllib|psutil|global)\b"
)


class Case:
    node: str | None = None
    in_half_precision = lists_missed_lines = is_abridged = False
    is_replay = has_pictures_on_card = frees_card = False  # on the simulated GPU
    names: set[str] = set()  # of the prompt's inputs
    parameters: set[str] | None = None  # of the node's function, once that has been called
    given: list[Any] = []


def begin(prompt: dict[str, Any], extra_data: dict[str, Any]) -> None:
    asked = extra_data.get("ct_case", {}) if Journal.leftovers else {}
    Case.node, Case.in_half_precision = asked.get("node"), asked.get("in_half_precision", False)
    Case.names = {name for node in prompt.values() for name in node.get("inputs", ())} if asked else set()
    Case.parameters, Case.lists_missed_lines = None, asked.get("lists_missed_lines", False)
    Case.is_abridged, Case.frees_card = asked.get("is_abridged", False), asked.get("frees_card", False)
    Case.has_pictures_on_card = asked.get("has_pictures_on_card", False)
    Case.is_replay = asked.get("is_replay", False)
    debugger.begin(asked.get("terminal"), asked.get("title", ""))
    if Tracing.tracer:
        Tracing.tracer.resume()


def halved(value: Any) -> Any:
    """As ComfyUI's own nodes hand pictures, masks and latents on under --fp16-intermediates."""
    if type(value) is dict and "samples" in value:
        return {**value, "samples": halved(value["samples"])}
    return value.half() if is_data(value) else value


def on_card(value: Any) -> Any:
    """As they do under --gpu-only."""
    if type(value) is dict and "samples" in value:
        return {**value, "samples": on_card(value["samples"])}
    return value.cuda() if is_data(value) else value


def inputs_of_types(node_id: str, *types: str) -> set[str]:
    """By what their sources declare. A pack's own types may lie where it likes."""
    found = set()
    for name, link in Journal.graph.get_node(node_id).get("inputs", {}).items():
        with contextlib.suppress(Exception):  # it is no link, or the source declares something odd
            source = sys.modules["nodes"].NODE_CLASS_MAPPINGS[Journal.graph.get_node(link[0])["class_type"]]
            if type(link) is list and str(source.RETURN_TYPES[link[1]]) in types:
                found.add(name)
    return found


def has_pictures_on_card(node_id: str, inputs: dict[str, Any]) -> bool:
    names = {
        name for name, values in inputs.items() if any(is_data(each) and each.is_cuda for each in values)
    }
    return bool(names and names & inputs_of_types(node_id, "IMAGE", "MASK"))


def is_data(value: Any) -> bool:
    return is_a(value, sys.modules["torch"].Tensor) and value.is_floating_point() and value.dim() > 1


def before_call(node: Any, function: str, inputs: dict[str, Any]) -> None:
    if Case.parameters is not None:
        return
    if Case.in_half_precision:
        inputs.update({name: list(map(halved, values)) for name, values in inputs.items()})
    if Case.has_pictures_on_card and Case.node:
        moved = inputs.keys() & inputs_of_types(Case.node, "IMAGE", "MASK", "LATENT")
        inputs.update({name: list(map(on_card, inputs[name])) for name in moved})
    linked = Journal.graph.get_node(Case.node)["inputs"]
    sockets = {name: values for name, values in inputs.items() if type(linked.get(name)) is list}
    Case.given = [each for values in sockets.values() for each in values]
    Journal.record("inputs", data=dict(zip(sockets, summaries.of_outputs([*sockets.values()]), strict=True)))
    code = getattr(getattr(node, "execute", None) or getattr(node, function), "__code__", None)
    Case.parameters = set()
    if Tracing.tracer:
        Tracing.tracer.take_recent()
        if code and os.path.realpath(code.co_filename).startswith(Tracing.tracer.pack):
            Case.parameters = set(code.co_varnames[: code.co_argcount + code.co_kwonlyargcount])


def shown_in(ui: Any) -> list[list[Any]]:
    """What a node without outputs shows, as if it had them. A file's name differs each time."""
    with contextlib.suppress(Exception):  # the node may have put anything there
        names_file = [[type(item) is dict and "filename" in item for item in ui[key]] for key in sorted(ui)]
        return [
            [pictures.load(ui[key][0])] if any(files) else list(ui[key])
            for key, files in zip(sorted(ui), names_file, strict=True)
        ]
    return []


def describe_outputs(outputs: list[Any]) -> list[dict[str, Any]]:
    described = summaries.of_outputs(outputs)
    for summary, items in zip(described, outputs, strict=True):
        if is_a(items, list) and any(item is each for item in items for each in Case.given):
            summary["is_passed_on"] = True
    return described


def note_change_check(node: Any, function: str, answers: list[Any]) -> None:
    """ComfyUI runs a node again whenever this differs, as NaN does from itself."""
    try:
        source = inspect.getsource(node if is_a(node, type) else type(node))
        may_vary = bool(MAY_VARY.search(source.replace(inspect.getsource(getattr(node, function)), "")))
    except (OSError, TypeError):
        may_vary = True
    plain = [each for each in answers if type(each) in (str, bytes, int, float)]
    is_nan = any(each != each for each in plain)
    if plain and not may_vary:
        Journal.record("change_checked", what="nan" if is_nan else str(zlib.crc32(repr(plain).encode())))


def end() -> None:
    Case.given = []
    tracer = Tracing.tracer
    ran = tracer.take_recent() if tracer else {}
    if tracer and Case.parameters is not None and not debugger.Session.was_used:
        named = {}
        with contextlib.suppress(OSError, SyntaxError, ValueError, RecursionError):
            named = uses.of_inputs(tracer.pack, ran, Case.names, Case.parameters)
            if Case.lists_missed_lines:
                Journal.record("missed", data=uses.missed(tracer.pack, ran))
        Journal.record("reached", data={file: sorted(ran[file]) for file in sorted(ran)}, uses=named)
