"""What kind of thing a node returned, told without running any code of that thing."""

import sys
from collections.abc import Mapping
from typing import Any

from .origins import is_a


def type_name(declared: Any) -> str | None:
    """A list of choices may stand in a type's place, and can be long."""
    return str.__str__(declared) if is_a(declared, str) else None


def kind(items: list[Any]) -> str:
    """Of the first result on one output, such as "Tensor[n,n,n]"."""
    value = items[0] if items else None
    if value is None or type(value).__name__ == "ExecutionBlocker":
        return "None"
    if is_a(value, sys.modules["torch"].Tensor):
        return f"Tensor[{','.join('n' * value.dim())}]"
    if is_a(value, Mapping):
        return "dict"
    known = (list, tuple, str, int, float, sys.modules["numpy"].ndarray)
    return next((each.__name__ for each in known if is_a(value, each)), "object")
