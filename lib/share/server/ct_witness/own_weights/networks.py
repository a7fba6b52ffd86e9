"""The networks that stand-ins are loaded into. A large one takes no memory, and has cheap layers."""

import functools
import math
import operator
import sys
import time
from collections.abc import Callable, Mapping
from typing import Any, NamedTuple

import torch
from torch.nn.modules import module as modules

from ..observing.journal import Journal
from ..stand_ins import blocks, building, cuts, stubs, whole_networks, wrapping
from ..stand_ins.refusals import TooMuchWork
from ..stand_ins.weights import Weight
from . import autocast, state_dicts, uses
from .state_dicts import LARGE, Blank, is_worth_saving, made_up
from .uses import Use, Uses

Real = Callable[..., Any]
MARK = "_ct_stand_in"
MOST_SECONDS = 120
LARGEST_INPUT = 1 << 27


class Mark(NamedTuple):
    uses: list[Use]
    is_large: bool


def without_memory(name: str, parameter: Any) -> Any:
    tensor = made_up(name, parameter.dtype, parameter.shape, in_large=True)
    return torch.nn.Parameter(tensor if parameter.is_meta else tensor.to(parameter.device), False)


def on_new_parameter(module: Any, name: str, parameter: Any) -> Any:
    """Its memory has not been touched yet. Outside a constructor, a new parameter has values that matter."""
    if building.Building.stub or type(parameter) is not torch.nn.Parameter or parameter.is_meta:
        return None
    if not uses.may_build_for_one():
        return None
    frame: Any = sys._getframe(1)
    while frame.f_code.co_name in ("register_parameter", "register_empty_parameter", "__setattr__"):
        frame = frame.f_back
    if frame.f_code.co_name != "__init__" or name in module._parameters:
        return None
    Uses.values_built += parameter.numel()
    is_due = Uses.values_built > LARGE and is_worth_saving(parameter.shape)
    return without_memory(name, parameter) if is_due else None


def replace_parameters(network: Any, replacement: Callable[[str, Any], Any]) -> None:
    """Those that two layers share stay shared."""
    done: dict[int, tuple[Any, Any]] = {}
    for prefix, module in network.named_modules():
        for name, parameter in list(module._parameters.items()):
            if parameter is not None:
                if id(parameter) not in done:
                    done[id(parameter)] = parameter, replacement(f"{prefix}.{name}".lstrip("."), parameter)
                module._parameters[name] = done[id(parameter)][1]


def give_values(network: Any, read_to: Any) -> None:
    """Its own would differ from run to run, and ComfyUI's layers have none."""
    is_large = sum(each.numel() for each in network.parameters()) > LARGE

    def replacement(name: str, parameter: Any) -> Any:
        values = made_up(name, parameter.dtype, parameter.shape, is_large)
        if parameter.is_meta or isinstance(parameter, Weight) or isinstance(values, Weight):
            return torch.nn.Parameter(values.to(read_to if parameter.is_meta else parameter.device), False)
        with torch.no_grad():
            return parameter.copy_(values)

    replace_parameters(network, replacement)
    for module in network.modules():
        for name, buffer in module._buffers.items():
            if buffer is not None and buffer.is_meta:
                module._buffers[name] = made_up(name, buffer.dtype, buffer.shape, is_large).to(read_to)


def make_room(network: Any, state: Any) -> None:
    """Each parameter takes memory if its new values do, so real weights load as ever."""

    def replacement(name: str, parameter: Any) -> Any:
        coming = state.get(name)
        if not torch.is_tensor(coming) or isinstance(coming, Weight) == isinstance(parameter, Weight):
            return parameter
        if isinstance(coming, Weight):
            return parameter if parameter.is_meta else without_memory(name, parameter)
        room = torch.zeros(parameter.shape, dtype=parameter.dtype, device=parameter.device)
        return torch.nn.Parameter(room, False)

    replace_parameters(network, replacement)


def on_call(module: Any, inputs: tuple[Any, ...]) -> None:
    """A pack may keep a network for later prompts, and for its other nodes."""
    if Journal.calling and blocks.SEEN not in module.__dict__ and uses.may_build_for_one():
        # Its loader may have set each weight by itself.
        is_packs = not type(module).__module__.startswith("comfy.") and MARK not in module.__dict__
        if is_packs and next(module.parameters(), None) is not None:
            mark(module, read_so_far())
        blocks.shorten_rows(module)
    marked = module.__dict__.get(MARK)
    if marked is None or not Journal.is_open:
        return
    for use in marked.uses:
        if (known := Uses.own.get(use.name, use)) is use or known.stage != "run":
            uses.note(known, stage="run")
    if not marked.is_large:
        return
    cuts.record("a large network ran with cheap layers")
    is_oversized = any(torch.is_tensor(each) and each.numel() > LARGEST_INPUT for each in inputs)
    if Journal.calling and (is_oversized or time.monotonic() > Journal.node_since + MOST_SECONDS):
        raise TooMuchWork("smaller sizes or fewer steps, since its network runs whole on a stand-in")


@functools.cache
def watch_calls() -> None:
    """From the first stand-in on."""
    wrapping.wrap("torch.amp.autocast_mode:autocast.__init__", autocast.initialize)
    modules.register_module_forward_pre_hook(on_call)


def mark(network: Any, loaded: list[Use]) -> None:
    is_large = any(isinstance(each, Weight) for each in network.parameters())
    for module in network.modules() if loaded else ():
        module.__dict__[MARK] = Mark(loaded, is_large)


def read_so_far() -> list[Use]:
    return [use for use in uses.at_hand() if use.stage != "given" and use.source != "real"]


def load_for_comfyui(
    stub: stubs.Stub, real: Real, network: Any, state: Any, *args: Any, **kwargs: Any
) -> Any:
    """An outline has done its work once the network is built. The loader may have real files beside it."""
    if state and not any(isinstance(each, Weight) or key == stubs.KEY for key, each in state.items()):
        make_room(network, state)
        building.note_values(network)
        return real(network, state, *args, **kwargs)
    building.fill(network, stub.name)
    if stub.kind not in state_dicts.NETWORKS:  # those have cuts of their own
        whole_networks.cut_short(network)
    return modules._IncompatibleKeys([], list(state.keys() - network.state_dict().keys()))


def load_state_dict(real: Real, network: Any, state_dict: Any, *args: Any, **kwargs: Any) -> Any:
    if (stub := building.Building.stub) and isinstance(state_dict, Mapping):
        return load_for_comfyui(stub, real, network, state_dict, *args, **kwargs)
    if not isinstance(state_dict, Mapping) or not uses.may_build_for_one():
        return real(network, state_dict, *args, **kwargs)
    read = read_so_far()
    latest, sources = [use for use in read if use.stage == "read"] or read, {use.source for use in read}
    is_of_family = isinstance(state_dict, Blank) or any(
        isinstance(value, Weight) or str(key).endswith(stubs.KEY) for key, value in state_dict.items()
    )
    misfit = None
    if ("family" in sources and is_of_family) or (
        sources & {"blank", "family"} and state_dicts.is_made_of_blanks(state_dict)
    ):
        give_values(network, getattr(state_dict, "ct_device", "cpu"))
        result = modules._IncompatibleKeys([], [])
    else:
        make_room(network, state_dict)
        try:
            result = real(network, state_dict, *args, **kwargs)
        except Exception:
            for use in latest:
                uses.note(use, misfit="raised")
            raise
        names = dict(network.named_parameters(remove_duplicate=False)).keys()
        if names and names <= set(result.missing_keys) and wrapping.calling_pack():
            misfit = "ignored"
    for use in latest:
        uses.note(use, stage="loaded", misfit=misfit if use.stage == "read" else None)
    mark(network, latest)
    return result


def set_tensor(real: Real, *args: Any, **kwargs: Any) -> Any:
    """accelerate's, with which a loader fills a network weight by weight."""
    given = wrapping.arguments(real, *args, **kwargs)
    if not isinstance(given["value"], Blank):
        return real(*args, **kwargs)
    old = operator.attrgetter(given["tensor_name"])(given["module"])
    return real(**{**given, "value": made_up(given["tensor_name"], old.dtype, old.shape, in_large=True)})


def lightened(state: Any) -> Any:
    """A quantised weight is unpacked in full for each call. The smallest of each kind stays so."""
    if not isinstance(state, dict):
        return state
    large = [key for key, each in state.items() if torch.is_tensor(each) and is_worth_saving(each.shape)]
    kinds, light = set(), dict(state)
    for key in sorted(large, key=lambda key: state[key].numel()):
        tensor = state[key]
        if type(tensor) in (torch.Tensor, Weight):
            continue
        kind = tensor.dtype, round(tensor.numel() / math.prod(tensor.shape), 3)
        if kind in kinds or math.prod(tensor.shape) > LARGE:
            cuts.record("only one small weight of each type stayed quantised")
            light[key] = made_up(key, torch.float16, tensor.shape, in_large=True)
        kinds.add(kind)
    return light


def is_from_outline() -> bool:
    return any(use.source in ("outline", "hub") and use.stage == "read" for use in Uses.own.values())


def load_core_model(real: Real, sd: Any, *args: Any, **kwargs: Any) -> Any:
    """A pack has read an outline, and lets ComfyUI's loader build the model."""
    return real(lightened(sd) if Journal.is_open and is_from_outline() else sd, *args, **kwargs)


def load_core_encoders(real: Real, state_dicts: Any = (), *args: Any, **kwargs: Any) -> Any:
    is_ours = Journal.is_open and is_from_outline()
    return real([lightened(each) for each in state_dicts] if is_ours else state_dicts, *args, **kwargs)
