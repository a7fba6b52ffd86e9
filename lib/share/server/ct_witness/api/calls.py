"""Whether a call fits a function, and the functions and calls in ComfyUI's source."""

import ast
import functools
import inspect
import re
from collections.abc import Iterator
from inspect import Parameter, Signature
from pathlib import Path
from typing import Any, NamedTuple

from ..observing import exceptions
from .source import FUNCTIONS, Function, Source

FOLDERS = ("comfy*/**/*.py", "app/**/*.py", "*.py")


def refusal(signature: Signature, call: ast.Call) -> str | None:
    """In Python's words. What a star holds is not known."""
    plain = [each for each in call.args if not isinstance(each, ast.Starred)]
    keywords = {each.arg: None for each in call.keywords if each.arg}
    is_open = len(plain) + len(keywords) < len(call.args) + len(call.keywords)
    try:
        (signature.bind_partial if is_open else signature.bind)(*plain, **keywords)
    except TypeError as error:
        return str(error)
    return None


def without_self(signature: Signature) -> Signature:
    parameters = list(signature.parameters.values())
    return Signature(parameters[bool(parameters) and parameters[0].kind != Parameter.VAR_POSITIONAL :])


def signature_of(function: Function, is_method: bool) -> Signature:
    given = function.args
    leading: list[tuple[ast.arg, Any]] = [(each, Parameter.POSITIONAL_ONLY) for each in given.posonlyargs]
    leading += [(each, Parameter.POSITIONAL_OR_KEYWORD) for each in given.args]
    required = len(leading) - len(given.defaults)
    rows = [(each, kind, position < required) for position, (each, kind) in enumerate(leading)]
    rows += [(given.vararg, Parameter.VAR_POSITIONAL, True)] if given.vararg else []
    rows += [
        (each, Parameter.KEYWORD_ONLY, not default)
        for each, default in zip(given.kwonlyargs, given.kw_defaults, strict=True)
    ]
    rows += [(given.kwarg, Parameter.VAR_KEYWORD, True)] if given.kwarg else []
    signature = Signature(
        [
            Parameter(each.arg, kind, default=Parameter.empty if is_required else None)
            for each, kind, is_required in rows
        ]
    )
    is_static = any(getattr(each, "id", "") == "staticmethod" for each in function.decorator_list)
    return without_self(signature) if is_method and not is_static else signature


def bound_signature(owner: object, name: str) -> Signature | None:
    """As callers see it. A pack's function counts as it is, whatever it says that it wraps."""
    try:
        value, stored = getattr(owner, name), inspect.getattr_static(owner, name)
        function = inspect.unwrap(
            getattr(value, "__func__", value),
            stop=lambda each: bool(
                exceptions.pack_of(getattr(getattr(each, "__code__", None), "co_filename", ""))
            ),
        )
        signature = inspect.signature(function, follow_wrapped=False)
    except (AttributeError, TypeError, ValueError):
        return None
    takes_self = inspect.ismethod(value) or (isinstance(owner, type) and inspect.isfunction(stored))
    return without_self(signature) if takes_self else signature


class Defined(NamedTuple):
    source: Source
    holder: str | None  # its class
    name: str
    signature: Signature

    @property
    def file(self) -> str:
        return str(self.source.path).removeprefix(exceptions.COMFYUI)


class ComfyUI:
    @functools.cached_property
    def texts(self) -> dict[Path, bytes]:
        return {
            path: path.read_bytes() for pattern in FOLDERS for path in Path(exceptions.COMFYUI).glob(pattern)
        }

    def __init__(self) -> None:
        self.parsed = functools.cache(Source)

    def sources_with(self, *words: str) -> Iterator[Source]:
        for path, text in self.texts.items():
            if all(word.encode() in text for word in words):
                yield self.parsed(path)

    def definitions(self, name: str, source: Source) -> Iterator[Defined]:
        holders: list[ast.Module | ast.ClassDef] = [source.tree]
        holders += (each for each in source.tree.body if isinstance(each, ast.ClassDef))
        for holder in holders:
            for node in holder.body:
                if isinstance(node, FUNCTIONS) and node.name == name:
                    class_name = getattr(holder, "name", None)
                    yield Defined(source, class_name, name, signature_of(node, bool(class_name)))

    def calls(self, name: str, source: Source) -> Iterator[ast.Call]:
        lines = {number for number, line in enumerate(source.lines, 1) if re.search(rf"\b{name}\(", line)}
        for node in source.parents if lines else ():
            if (
                isinstance(node, ast.Call)
                and getattr(node.func, "attr", getattr(node.func, "id", None)) == name
            ):
                yield node
