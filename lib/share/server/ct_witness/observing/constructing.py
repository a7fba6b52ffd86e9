"""Constructs one node as the worker would, and describes how ComfyUI will call it."""

import dis
import inspect
import sys
from typing import Any

from ..guarding import server as guard
from . import classlines, facts

UNDECLARED = "no such input"


def source_place(node: Any) -> str:
    """In the form of a traceback's frame."""
    try:
        file = inspect.getfile(node)
        return f'File "{file}", line {classlines.of_file(file)[node.__qualname__]}'
    except (OSError, TypeError, KeyError, SyntaxError, ValueError):
        return ""


def only_raises(method: Any) -> bool:
    code = getattr(method, "__code__", None)
    steps = {dis.opname[step] for step in code.co_code[::2]} if code else set()
    return "RAISE_VARARGS" in steps and not steps & {"RETURN_VALUE", "RETURN_CONST"}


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


def passed_to(node: Any, inputs: dict[str, Any]) -> list[str]:
    """The arguments that ComfyUI makes of these inputs, with the hidden ones that it adds."""
    return list(sys.modules["execution"].get_input_data(inputs, node, "0")[0])


def is_open_ended(node: Any) -> bool:
    """Packs take inputs of any name through a group that claims to contain every key."""
    try:
        return UNDECLARED in passed_to(node, {UNDECLARED: 0})
    except Exception:  # it claimed the name, and describes only those that it expects
        return True


def is_v3(node: Any) -> bool:
    """The executor's own test. A V1 class may have a GET_SCHEMA, to pass through the V3 entry point."""
    return issubclass(node, getattr(sys.modules["execution"], "_ComfyNodeInternal", ()))


def function_name(node: Any, instance: Any) -> Any:
    """ComfyUI calls FUNCTION, which in a V3 class is its own wrapper around execute."""
    name = getattr(instance, "FUNCTION", None)
    return "execute" if is_v3(node) and str(name).startswith("EXECUTE_NORMALIZED") else name


def describe_inputs(node: Any) -> dict[str, Any]:
    groups = node.INPUT_TYPES()
    return {
        "required": [*(groups.get("required") or {}), *passed_to(node, {})],
        "optional": list(groups.get("optional") or {}),
        "hidden": [] if is_v3(node) else list(groups.get("hidden") or {}),
        "open_ended": is_open_ended(node),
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
    account: dict[str, Any] = {"place": source_place(node)}
    try:
        with sys.modules["torch"].inference_mode():
            instance = node()
        function = function_name(node, instance)
        method = getattr(instance, function, None) if isinstance(function, str) else None
        account.update(describe_inputs(node), **describe_outputs(node), constructed=True)
        account.update(function=str(function), method=describe_method(method) if callable(method) else None)
        # An inherited method that only raises is one that the node forgot to write.
        account["only_raises"] = str(function) in vars(node) and only_raises(method)
        account["methods"] = [n for n in dir(node) if not n.startswith("_") and not n.isupper()]
    except BaseException as error:  # sys.exit in a constructor is the node's failure too
        guard.explains(error)
        account.update(facts.describe(error))
    return account
