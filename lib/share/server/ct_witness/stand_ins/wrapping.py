"""Wrapping a library's function for all who use it, whenever they import it."""

import functools
import inspect
import sys
import traceback
from collections.abc import Callable
from typing import Any

from ..observing import exceptions, origins
from ..observing.importing import once_imported


def replace(target: str, make: Callable[[Any], Any]) -> None:
    module_name, _, path = target.partition(":")
    *classes, name = path.split(".")

    def replace_in(module: Any) -> None:
        owner = functools.reduce(getattr, classes, module)
        real = getattr(owner, name)
        setattr(owner, name, made := make(real))
        for other in [] if classes else list(sys.modules.values()):
            if origins.is_a(other, type(sys)) and origins.namespace(other).get(name) is real:
                origins.namespace(other)[name] = made

    once_imported(module_name, replace_in)


def wrap(target: str, wrapper: Callable[..., Any]) -> None:
    """The wrapper is called with the real function, and then the caller's arguments."""

    def make(real: Callable[..., Any]) -> Any:
        @functools.wraps(real)
        def wrapped(*args: Any, **kwargs: Any) -> Any:
            return wrapper(real, *args, **kwargs)

        return wrapped

    replace(target, make)


def arguments(function: Callable[..., Any], *args: Any, **kwargs: Any) -> dict[str, Any]:
    """By name. The hub's functions drop some that they no longer have."""
    signature = inspect.signature(function)
    given = signature.bind(*args, **{name: kwargs[name] for name in kwargs if name in signature.parameters})
    given.apply_defaults()
    return dict(given.arguments)


def calling_pack() -> str | None:
    """The pack that called the hook in hand, through libraries or not. None for ComfyUI, or for ourselves."""
    frame: Any = sys._getframe(1)
    while frame.f_code.co_name not in ("wrapped", "audit"):
        frame = frame.f_back
    for outer, _ in traceback.walk_stack(frame.f_back):
        if outer.f_code.co_filename.startswith((exceptions.COMFYUI, "<frozen importlib")):
            return exceptions.pack_of(outer.f_code.co_filename)
    return None
