"""Wraps ComfyUI's loading functions. A call without a stub goes through untouched."""

import functools
import inspect
import pkgutil
from collections.abc import Callable
from typing import Any


class StandInUnfit(Exception):
    """ct's fault, whichever node meets it."""


def hook(target: str, parameter: str, find: Callable[[Any], Any], load: Callable[..., Any]) -> None:
    module, _, path = target.partition(":")
    *classes, name = path.split(".")
    owner = functools.reduce(getattr, classes, pkgutil.resolve_name(module))
    real = getattr(owner, name)
    signature = inspect.signature(real)
    position = list(signature.parameters).index(parameter)

    @functools.wraps(real)
    def hooked(*args: Any, **kwargs: Any) -> Any:
        found = find(args[position] if position < len(args) else kwargs.get(parameter))
        if found is None:
            return real(*args, **kwargs)
        given = signature.bind(*args, **kwargs)
        given.apply_defaults()
        return load(found, real, dict(given.arguments))

    setattr(owner, name, hooked)


UNFIT: list[str] = []


def state_dict_of(stub: Any) -> Any:
    if UNFIT:
        raise StandInUnfit(UNFIT[0])
    return stub.state_dict()
