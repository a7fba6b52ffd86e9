"""Saving a stand-in, as the last node of a merge does."""

from collections.abc import Callable
from typing import Any

from . import cuts
from .weights import Weight


def save(real: Callable[..., Any], sd: Any, *args: Any, **kwargs: Any) -> Any:
    if isinstance(sd, dict) and any(isinstance(each, Weight) for each in sd.values()):
        cuts.record("a model was saved without its large weights")
        sd = {key: each for key, each in sd.items() if not isinstance(each, Weight)}
    return real(sd, *args, **kwargs)
