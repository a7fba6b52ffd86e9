"""Which of the type checker's messages hold."""

import ast
import builtins
import inspect
import re
import sys
from collections.abc import Iterator
from typing import Any

from ..observing import origins
from . import calls, names
from .reach import Module, Reach

Fact = dict[str, Any]
CALL_RULES = (
    "missing-argument",
    "too-many-positional-arguments",
    "unknown-argument",
    "parameter-already-assigned",
)
METHOD = re.compile(r"`(\w+)\.(\w+)`[^`]*$")


def node_at(module: Module, suspect: Fact) -> ast.AST | None:
    """The innermost one around the checker's range, whose columns count characters from 1."""
    lines = module.source.lines
    begin, end = (
        (line, len(lines[line - 1][: column - 1].encode()) if line <= len(lines) else 0)
        for line, column in (suspect["begin"], suspect["end"])
    )
    found: Any = None
    due: list[Any] = [module.source.tree]
    while due:
        node = due.pop()
        if hasattr(node, "lineno"):
            first = min([node, *getattr(node, "decorator_list", ())], key=lambda each: each.lineno)
            if (first.lineno, first.col_offset) > begin or (node.end_lineno, node.end_col_offset) < end:
                continue
            found = node
        due.extend(ast.iter_child_nodes(node))
    return found  # type: ignore[no-any-return]


def used_names(module: Module, node: ast.AST) -> list[str]:
    statement = module.source.parents[node] if isinstance(node, ast.alias) else node
    aliases = [node] if isinstance(node, ast.alias) else getattr(statement, "names", [])
    if isinstance(statement, ast.ImportFrom):
        return (
            []
            if statement.level
            else [f"{statement.module}.{each.name}".removesuffix(".*") for each in aliases]
        )
    if isinstance(statement, ast.Import):
        return [each.name for each in aliases]
    is_read = isinstance(node, ast.Attribute) and isinstance(node.ctx, ast.Load)
    return list(filter(None, [module.source.dotted(node)])) if is_read else []


def is_set_by_pack(reach: Reach, name: str) -> bool:
    pattern = re.compile(rf"""(?<!self)\.{name}\s*=(?!=)|setattr\(.*["']{name}["']|modules\[.*\b{name}["']""")
    return any(
        name in line and pattern.search(line) for each in reach.modules.values() for line in each.source.lines
    )


def of_name(reach: Reach, module: Module, node: ast.AST) -> Iterator[Fact]:
    for dotted in used_names(module, node)[:1]:
        found = names.look_up(dotted)
        if found and found.owner == "python":
            yield {"kind": "standard", "name": dotted, "is_here": not found.lacked}
        elif found and found.lacked and not is_set_by_pack(reach, found.lacked.rpartition(".")[2]):
            home = names.file_in_comfyui(found.value)
            yield {"kind": "missing", "name": found.lacked, "owner": found.owner, "defined_in": home}


def of_variable(module: Module, node: ast.AST) -> Iterator[Fact]:
    if not isinstance(node, ast.Name):
        return
    file = str(module.source.path)
    loaded = next(
        (vars(each) for each in list(sys.modules.values()) if origins.module_file(each) == file), None
    )
    may_get_more = any(re.search(r"\b(globals|exec)\(", line) for line in module.source.lines)
    if hasattr(builtins, node.id):
        yield {"kind": "standard", "name": node.id, "is_here": True}
    elif not may_get_more and (not module.has_star if loaded is None else node.id not in loaded):
        yield {"kind": "undefined", "name": node.id}


def callees(reach: Reach, module: Module, call: ast.Call, message: str) -> list[tuple[Any, str]]:
    """Each as its holder and its name. A method may be any subclass's."""
    if dotted := module.source.dotted(call.func):
        holder, _, name = dotted.rpartition(".")
        found = names.look_up(holder) if holder else None
        return [(found.value, name)] if found and found.owner == "comfyui" and not found.lacked else []
    if not (method := METHOD.search(message)):
        return []
    is_own = any(
        getattr(node, "name", "") == method[1]
        for each in reach.modules.values()
        for node in each.source.tree.body
    )
    holders = (vars(each).get(method[1]) for each in list(sys.modules.values()) if origins.module_file(each))
    due: list[Any] = (
        []
        if is_own
        else list({each for each in holders if origins.is_a(each, type) and names.file_in_comfyui(each)})
    )
    for kind in due:
        due.extend(type.__subclasses__(kind) if method[2] != "__init__" else ())
    return [(kind, method[2]) for kind in due]


def of_call(reach: Reach, module: Module, node: ast.AST, suspect: Fact) -> Iterator[Fact]:
    is_whole = suspect["rule"] == "missing-argument"
    around = [node, *module.source.ancestors(node)][0 if is_whole else 1 :]
    call = next((each for each in around if isinstance(each, ast.Call)), None)
    facts = []
    for holder, name in callees(reach, module, call, suspect["message"]) if call else ():
        value = getattr(holder, name, None)
        signature = calls.bound_signature(holder, name)
        if (
            call
            and isinstance(holder, type)
            and module.source.dotted(call.func)
            and inspect.isfunction(value)
        ):
            signature = inspect.signature(value)  # the call gives self
        words = calls.refusal(signature, call) if signature and call else None
        if not call or not words or not (home := names.file_in_comfyui(inspect.unwrap(value))):  # type: ignore[arg-type]
            return
        label = f"{holder.__name__}.{name}"
        facts.append({"kind": "call", "name": label, "words": words, "defined_in": home, "line": call.lineno})
    yield from facts[:1]


def confirm(reach: Reach, module: Module, suspect: Fact) -> Iterator[tuple[ast.AST | None, Fact]]:
    if suspect["rule"] == "invalid-syntax":
        yield from [(None, {"kind": "syntax", "words": suspect["message"]})] if module.source.lines else ()
    elif (node := node_at(module, suspect)) in module.reached and node:
        if suspect["rule"] in CALL_RULES:
            facts = of_call(reach, module, node, suspect)
        elif suspect["rule"] == "unresolved-reference":
            facts = of_variable(module, node)
        else:
            facts = of_name(reach, module, node)
        yield from ((node, fact) for fact in facts)
