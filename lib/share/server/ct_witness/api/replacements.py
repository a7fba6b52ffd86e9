"""A pack's replacements and overrides of ComfyUI's functions, against the calls that ComfyUI makes."""

import ast
import inspect
import sys
from collections.abc import Iterator
from inspect import Parameter, Signature
from pathlib import Path
from typing import Any

from ..observing import exceptions, origins, patching
from . import calls, names
from .calls import ComfyUI, Defined
from .reach import Module
from .source import FUNCTIONS, Source, text_in

Fact = dict[str, Any]
LEADING = 3  # parameters, by which a replacement shows which of several methods of one name it is for
SETTERS = ("setattr", "add_object_patch", "object")


def has(signature: Signature, kind: Any) -> bool:
    return any(each.kind == kind for each in signature.parameters.values())


def lacked_keywords(original: Signature, new: Signature) -> list[str]:
    named = (
        name
        for name, each in original.parameters.items()
        if each.kind == each.KEYWORD_ONLY or each.kind == each.POSITIONAL_OR_KEYWORD
    )
    return [] if has(new, Parameter.VAR_KEYWORD) else [name for name in named if name not in new.parameters]


def is_on_self(call: ast.Call) -> bool:
    return isinstance(call.func, ast.Attribute) and getattr(call.func.value, "id", "") == "self"


def calls_of(
    comfyui: ComfyUI, original: Defined, new: Signature, skipped: set[str]
) -> Iterator[tuple[Source, ast.Call]]:
    """Another object's method of that name is taken for this one only where a keyword shows it."""
    name, home = original.name, original.source
    lacked = lacked_keywords(original.signature, new)
    if original.holder:
        others = {source for keyword in lacked for source in comfyui.sources_with(f".{name}(", f"{keyword}=")}
    else:
        others = set(comfyui.sources_with(f"{home.path.stem}.{name}("))
    for source in (home, *sorted(others - {home}, key=lambda each: each.path)):
        for call in comfyui.calls(name, source):
            around = [getattr(each, "name", None) for each in source.ancestors(call)]
            if not original.holder:
                is_it = isinstance(call.func, ast.Name) and source is home
                is_it |= (source.dotted(call.func) or "").endswith(f"{home.path.stem}.{name}")
            elif is_on_self(call):
                is_it = source is home and original.holder in around
            else:
                is_it = isinstance(call.func, ast.Attribute) and not isinstance(call.func.value, ast.Call)
                is_it &= any(each.arg in lacked for each in call.keywords) and is_only_one(
                    comfyui, original, call
                )
            is_skipped = source is home and original.holder in around and skipped.intersection(around)
            if is_it and not is_skipped and not calls.refusal(original.signature, call):
                yield source, call


def is_only_one(comfyui: ComfyUI, original: Defined, call: ast.Call) -> bool:
    """Or else the one that most of ComfyUI's classes derive from, in the same file."""
    words = [f"def {original.name}(", *(each.arg for each in call.keywords if each.arg)]
    others = (
        each for source in comfyui.sources_with(*words) for each in comfyui.definitions(original.name, source)
    )
    return all(each.source is original.source or calls.refusal(each.signature, call) for each in others)


def misfit(comfyui: ComfyUI, original: Defined, new: Signature, skipped: set[str]) -> Fact | None:
    if str(original.signature) == str(new) or (
        has(new, Parameter.VAR_KEYWORD) and has(new, Parameter.VAR_POSITIONAL) and len(new.parameters) == 2
    ):
        return None
    drops_rest = has(original.signature, Parameter.VAR_KEYWORD) and not has(new, Parameter.VAR_KEYWORD)
    found = None
    for source, call in calls_of(comfyui, original, new, skipped):
        words = calls.refusal(new, call)
        if not words and not (drops_rest and any(each.arg is None for each in call.keywords)):
            continue
        lacked = [each.arg for each in call.keywords if each.arg in lacked_keywords(original.signature, new)]
        fact = {
            "name": ".".join(filter(None, (original.holder, original.name))),
            "words": words,
            "caller": f"{str(source.path).removeprefix(exceptions.COMFYUI)}:{call.lineno}",
            "defined_in": original.file,
            "parameter": next(iter(lacked), None),
        }
        if words:
            return fact
        found = found or fact
    return found


def original_of(comfyui: ComfyUI, holders: list[Any], name: str) -> Defined | None:
    for holder in holders:
        if (file := names.file_in_comfyui(holder)) and file.endswith(".py"):
            wanted = holder.__name__ if isinstance(holder, type) else None
            for each in comfyui.definitions(name, comfyui.parsed(Path(exceptions.COMFYUI, file))):
                if each.holder == wanted:
                    return each
    return None


def holders_of(owner: Any) -> list[Any]:
    return (
        [owner]
        if inspect.ismodule(owner)
        else list((owner if isinstance(owner, type) else type(owner)).__mro__)
    )


def at_import(comfyui: ComfyUI, pack: str) -> Iterator[Fact]:
    for target, place in patching.PATCHED:
        label, _, name = target.rpartition(".")
        owner = names.look_up(label) if place.pack == pack else None
        if owner and (original := original_of(comfyui, holders_of(owner.value), name)):
            new = calls.bound_signature(owner.value, name)
            if new and (fact := misfit(comfyui, original, new, set())):
                yield {**fact, "file": place.file, "line": place.line, "when": "import"}


def overrides(comfyui: ComfyUI, pack: str) -> Iterator[Fact]:
    for module in list(sys.modules.values()):
        if exceptions.pack_of(origins.module_file(module)) != pack:
            continue
        for kind in list(vars(module).values()):
            if not origins.is_a(kind, type) or kind.__module__ != module.__name__:
                continue
            own = {name for name, each in vars(kind).items() if inspect.isfunction(each) and name[:2] != "__"}
            for name in sorted(own) if any(map(names.file_in_comfyui, kind.__mro__)) else ():
                original = original_of(comfyui, [each for each in kind.__mro__ if name in vars(each)], name)
                new, place = (
                    calls.bound_signature(kind, name),
                    next(origins.definitions(vars(kind)[name]), None),
                )
                if original and new and place and (fact := misfit(comfyui, original, new, own)):
                    yield {**fact, "file": place.file, "line": place.line, "when": "subclass"}


def assigned(node: ast.AST) -> Iterator[tuple[str, ast.expr]]:
    """The attributes that it sets, each with its value."""
    if isinstance(node, ast.Assign) and isinstance(target := node.targets[0], ast.Attribute):
        yield target.attr, node.value
    elif isinstance(node, ast.Call):
        setter = getattr(node.func, "attr", getattr(node.func, "id", ""))
        if setter == "multiple":
            yield from ((each.arg, each.value) for each in node.keywords if each.arg)
        elif setter in SETTERS and len(node.args) > 1 and (path := text_in(node.args[-2])):
            yield path.rpartition(".")[2], node.args[-1]


def bound_function(value: ast.expr) -> str | None:
    """The name in f.__get__(...) or MethodType(f, ...)."""
    if not isinstance(value, ast.Call):
        return None
    if isinstance(value.func, ast.Attribute) and value.func.attr == "__get__":
        return getattr(value.func.value, "id", None)
    is_binding = getattr(value.func, "attr", getattr(value.func, "id", "")) == "MethodType" and value.args
    return getattr(value.args[0], "id", None) if is_binding else None


def in_nodes(comfyui: ComfyUI, module: Module) -> Iterator[Fact]:
    """The object is not known before the node runs, so each method most like the new one must refuse."""
    functions = {node.name: node for node in module.source.parents if isinstance(node, FUNCTIONS)}
    pairs = {(name, bound_function(value) or "") for node in module.reached for name, value in assigned(node)}
    for name, function in sorted(pair for pair in pairs if pair[1] in functions and pair[0] != "forward"):
        new = calls.signature_of(functions[function], is_method=True)
        alike = {
            each: len(new.parameters.keys() & each.signature.parameters)
            / len({*new.parameters, *each.signature.parameters})
            for source in comfyui.sources_with(f"def {name}(")
            for each in comfyui.definitions(name, source)
            if each.holder
            and new.parameters
            and list(each.signature.parameters)[:LEADING] == list(new.parameters)[:LEADING]
        }
        facts = [misfit(comfyui, each, new, set()) for each in alike if alike[each] == max(alike.values())]
        if facts and facts[0] and all(facts):
            yield {**facts[0], "line": functions[function].lineno, "when": "node"}
