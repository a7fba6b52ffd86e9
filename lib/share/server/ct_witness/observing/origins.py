"""Where a value's code was written, found without running any of it."""

import functools
import inspect
import os
import re
import sys
from collections.abc import Iterator
from pathlib import Path
from types import FunctionType, MethodType, ModuleType
from typing import Any, NamedTuple

PACKS = str(Path(__file__).parents[2]) + os.sep
OWN_PACK = Path(__file__).parents[1].name
MAX_LAYERS = 8


class Place(NamedTuple):
    pack: str
    file: str | None = None
    line: int = 0


def is_a(value: Any, *kinds: type) -> bool:
    """isinstance would ask a lazy proxy for its __class__, and wake it."""
    return issubclass(type(value), kinds)


def namespace(owner: Any) -> Any:
    return (type if is_a(owner, type) else object).__getattribute__(owner, "__dict__")


def module_file(module: Any) -> str:
    file = namespace(module).get("__file__") if is_a(module, ModuleType) else None
    return os.path.normpath(file) if type(file) is str else ""


def is_code(value: Any) -> bool:
    return callable(value) or is_a(value, classmethod, staticmethod, property, functools.partialmethod)


def unbound(value: Any) -> Any:
    return value.__func__ if is_a(value, MethodType, classmethod, staticmethod) else value


def inner_layers(value: Any) -> list[Any]:
    if is_a(value, functools.partial, functools.partialmethod):
        return [value.func, *value.args, *value.keywords.values()]
    if is_a(value, property):
        return [value.fget, value.fset]
    if is_a(value, type):
        return []
    return [inspect.getattr_static(value, name, None) for name in ("__wrapped__", "__call__")]


def in_pack(file: str, line: int) -> Iterator[Place]:
    path = os.path.normpath(file)
    if path.startswith(PACKS):
        pack, _, relative = path.removeprefix(PACKS).partition(os.sep)
        yield Place(pack, relative or pack, line)


def definitions(value: Any, layers: int = MAX_LAYERS) -> Iterator[Place]:
    """The packs' code in a value, outermost first. functools.wraps copies names, but never __code__."""
    value = unbound(value)
    if not layers or not is_code(value):
        return
    if is_a(value, FunctionType):
        yield from in_pack(value.__code__.co_filename, value.__code__.co_firstlineno)
        inner = [vars(value).get("__wrapped__")]
    elif is_a(value, type):
        yield from in_pack(module_file(sys.modules.get(str(namespace(value).get("__module__")))), 0)
        inner = []
    else:
        inner = [layer for layer in inner_layers(value) if type(layer).__name__ != "wrapper_descriptor"]
    for layer in inner:
        yield from definitions(layer, layers - 1)


def assignment(pack: str, name: str, likely: str | None) -> Place | None:
    """The first line of the pack's imported files that sets an attribute of this name."""
    word = re.escape(name)
    pattern = re.compile(rf"""^[^#\n]*((?<!\bself)\.{word}\s*=(?!=)|setattr\(.*["']{word}["'])""", re.M)
    folder = PACKS + pack + os.sep
    imported = [file for file in map(module_file, list(sys.modules.values())) if file.startswith(folder)]
    for file in [folder + likely] if likely else imported:
        text = Path(file).read_text("utf-8", "replace") if os.path.isfile(file) else ""
        if name in text and (match := pattern.search(text)):
            return next(in_pack(file, text.count("\n", 0, match.start()) + 1))
    return None
