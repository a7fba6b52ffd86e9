"""Constructs one node as the worker would, and describes how ComfyUI will call it."""

import asyncio
import inspect
import sys
from typing import Any

from . import facts

# The hidden inputs that ComfyUI fills in. It ignores any other.
SUPPLIED = ("PROMPT", "DYNPROMPT", "EXTRA_PNGINFO", "UNIQUE_ID", "AUTH_TOKEN_COMFY_ORG", "API_KEY_COMFY_ORG")


def source_place(node: Any) -> str:
    """In the form of a traceback's frame."""
    try:
        return f'File "{inspect.getsourcefile(node)}", line {inspect.getsourcelines(node)[1]}'
    except (OSError, TypeError):
        return ""


def describe_method(method: Any) -> dict[str, Any]:
    try:
        parameters = inspect.signature(method).parameters.values()
    except (TypeError, ValueError):
        return {"takes_any": True}
    named = [p for p in parameters if p.kind not in (p.VAR_POSITIONAL, p.VAR_KEYWORD)]
    return {
        "takes": [p.name for p in named if p.kind != p.POSITIONAL_ONLY],
        "needs": [p.name for p in named if p.default is p.empty],
        "takes_any": any(p.kind == p.VAR_KEYWORD for p in parameters),
        "decorated": hasattr(method, "__wrapped__"),
    }


def describe_inputs(node: Any, is_v3: bool) -> dict[str, Any]:
    groups = node.INPUT_TYPES()
    required, optional = groups.get("required") or {}, groups.get("optional") or {}
    hidden = {} if is_v3 else groups.get("hidden") or {}
    return {
        "required": [*required, *(name for name, kind in hidden.items() if kind in SUPPLIED)],
        "optional": list(optional),
        "hidden": list(hidden),
        # Packs take inputs of any name through a dict that claims to contain every key.
        "open_ended": "no such input" in optional or bool(getattr(node, "ACCEPT_ALL_INPUTS", False)),
    }


def describe_outputs(node: Any) -> dict[str, Any]:
    outputs: dict[str, Any] = {"is_output": bool(getattr(node, "OUTPUT_NODE", False))}
    for name in ("RETURN_TYPES", "RETURN_NAMES", "OUTPUT_IS_LIST"):
        value = getattr(node, name, None)
        if isinstance(value, str):
            outputs[name] = value
        elif isinstance(value, (tuple, list)):
            outputs[name] = len(value)
    return outputs


async def construct(node: Any) -> dict[str, Any]:
    is_v3 = hasattr(node, "GET_SCHEMA")
    account: dict[str, Any] = {"place": source_place(node)}
    try:
        with sys.modules["torch"].inference_mode():
            instance = node()
        function = "execute" if is_v3 else getattr(instance, "FUNCTION", None)
        method = getattr(instance, function, None) if isinstance(function, str) else None
        account.update(describe_inputs(node, is_v3), **describe_outputs(node), constructed=True)
        account.update(function=str(function), method=describe_method(method) if callable(method) else None)
        account["methods"] = [n for n in dir(node) if not n.startswith("_") and not n.isupper()]
    except BaseException as error:  # sys.exit in a constructor is the node's failure too
        account.update(facts.describe(error))
    return account


def construct_in_own_loop(node: Any) -> dict[str, Any]:
    """For a thread: on the worker, too, a constructor finds a running loop that is not the server's."""
    return asyncio.run(construct(node))
