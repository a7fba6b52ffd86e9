"""What a node's code reads from a model's network, and which families' networks have that."""

import contextlib
import functools
import inspect
import re
from typing import Any
from unittest import mock

import comfy.model_base
import torch

from . import rows

NETWORK = r"""(?:\.diffusion_model|get_model_object\(["']diffusion_model["']\))"""
HOLDER = re.compile(rf"(\w+)(?::[^=\n]+)? *= *[\w.]*{NETWORK} *$", re.MULTILINE)
MODEL_CLASS = re.compile(r"\bmodel_base\.([A-Z]\w+)")
BUILD_MODEL = comfy.model_base.BaseModel.__init__


class Reached(Exception):
    """Its arguments are the classes of a model and of its network."""


def names_read_by(node: Any) -> set[str]:
    source = ""
    for _, method in (each for kind in node.__mro__ for each in vars(kind).items()):
        with contextlib.suppress(OSError, TypeError):
            function = getattr(method, "__func__", method)
            source += inspect.getsource(function) if inspect.isfunction(function) else ""
    holders = "|".join([NETWORK, *(rf"\b{name}" for name in HOLDER.findall(source))])
    read = re.findall(rf"""(?:{holders})(?:\.|, *["'])(\w+)|["']diffusion_model\.(\w+)""", source)
    return {"".join(each) for each in read}.union(MODEL_CLASS.findall(source)) - set(dir(torch.nn.Module))


def stop_at_network(*args: Any, **kwargs: Any) -> None:
    given = inspect.signature(BUILD_MODEL).bind(*args, **kwargs)
    given.apply_defaults()
    raise Reached(type(given.arguments["self"]), given.arguments["unet_model"])


@functools.cache
def names_of(family: str) -> set[str]:
    """From its classes' code, since building every network would take a minute."""
    row = rows.plain_family(family)
    model_class, names = rows.model_class(row), set[str]()
    try:
        with mock.patch.object(comfy.model_base.BaseModel, "__init__", stop_at_network):
            model_class({"in_channels": 4, **model_class.unet_config}).get_model({})
    except Reached as reached:
        model, network = reached.args
        names = {each.__name__ for each in model.__mro__}.union(dir(network))
        for each in network.__mro__[: network.__mro__.index(torch.nn.Module)]:
            for method in filter(inspect.isfunction, vars(each).values()):
                names.update(method.__code__.co_names if "init" in method.__name__ else ())
    except Exception:  # this ComfyUI lacks the family, or cannot choose its classes without a file
        pass
    return names


def of_node(node: Any) -> dict[str, Any]:
    names = names_read_by(node)
    families = rows.table("families.json")["families"] if names else ()
    return {"names": sorted(names), "families": {each: sorted(names & names_of(each)) for each in families}}
