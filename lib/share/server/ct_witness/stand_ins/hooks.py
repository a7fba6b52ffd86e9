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


def install() -> None:
    """The boot goes on whatever happens here: most runs need no stand-in."""
    unfit: list[str] = []

    def read(stub: Any, real: Callable[..., Any], given: dict[str, Any]) -> Any:
        if unfit:
            raise StandInUnfit(unfit[0])
        return (stub.state_dict(), {}) if given.get("return_metadata") else stub.state_dict()

    try:
        from . import stubs

        hook("comfy.utils:load_torch_file", "ckpt", stubs.in_file, read)
        from . import loaders

        for row in loaders.TABLE:
            hook(*row)
    except Exception as error:
        unfit.append(f"{type(error).__name__}: {error}")
