"""Saving a stand-in, as the last node of a merge does."""

from collections.abc import Callable
from typing import Any

from . import cuts
from .weights import Weight


def absent_weights(state: Any) -> set[str] | None:
    keys = state if isinstance(state, dict) else ()
    return {key for key in keys if isinstance(state[key], Weight)} or None


def save(absent: set[str], real: Callable[..., Any], given: dict[str, Any]) -> Any:
    cuts.record("a model was saved without its large weights")
    return real(**{**given, "sd": {key: each for key, each in given["sd"].items() if key not in absent}})
