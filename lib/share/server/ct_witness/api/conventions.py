"""What a node's source says of its own inputs and names."""

import ast
import collections
import inspect
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from ..observing import origins
from .reach import Module, Reach
from .source import FUNCTIONS, Function, text_in

Fact = dict[str, Any]
EQUALITY = (ast.Eq, ast.NotEq, ast.In, ast.NotIn)


def function_of(reach: Reach, node: Any, name: str) -> tuple[Module, Function] | None:
    code = getattr(inspect.unwrap(origins.unbound(getattr(node, name, None))), "__code__", None)
    module = reach.modules.get(Path(code.co_filename)) if code else None
    if not code or not module:
        return None
    for each in (each for each in module.source.parents if isinstance(each, FUNCTIONS)):
        if code.co_firstlineno == min(part.lineno for part in (each, *each.decorator_list)):
            return module, each
    return None


def work_of(reach: Reach, node: Any) -> tuple[Module, Function] | None:
    return function_of(
        reach, node, "execute" if hasattr(node, "define_schema") else getattr(node, "FUNCTION", "")
    )


def compared_texts(node: ast.AST) -> Iterator[tuple[str, ast.expr]]:
    """Each with the variable that it is compared with."""
    if (
        isinstance(node, ast.Compare)
        and isinstance(node.left, ast.Name)
        and isinstance(node.ops[0], EQUALITY)
    ):
        other, is_member = node.comparators[0], isinstance(node.ops[0], (ast.In, ast.NotIn))
        yield from ((node.left.id, each) for each in (getattr(other, "elts", ()) if is_member else [other]))
    elif isinstance(node, ast.Match) and isinstance(node.subject, ast.Name):
        patterns = (each for case in node.cases for each in ast.walk(case.pattern))
        yield from ((node.subject.id, each.value) for each in patterns if isinstance(each, ast.MatchValue))


def texts_of(reach: Reach) -> collections.Counter[str | None]:
    """How often each stands in the pack, other than in a comparison."""
    nodes = [node for module in reach.modules.values() for node in module.source.parents]
    compared = {each for node in nodes for _, each in compared_texts(node)}
    return collections.Counter(
        text_in(node) for node in nodes if isinstance(node, ast.Constant) and node not in compared
    )


def comparisons(reach: Reach, node: Any, texts: collections.Counter[str | None]) -> Iterator[Fact]:
    """A text that also stands elsewhere may be in the list on another machine."""
    found = work_of(reach, node)
    if (
        not found
        or function_of(reach, node, "VALIDATE_INPUTS")
        or function_of(reach, node, "validate_inputs")
    ):
        return
    module, function = found
    inside = list(ast.walk(function))
    unchanged = {each.arg for each in (*function.args.args, *function.args.kwonlyargs)}
    unchanged -= {
        each.id for each in inside if isinstance(each, ast.Name) and isinstance(each.ctx, ast.Store)
    }
    for each in inside:
        for name, other in compared_texts(each):
            if name in unchanged and (text := text_in(other)) and not texts[text]:
                yield {"path": module.source.path, "line": other.lineno, "input": name, "text": text}


def inputs(reach: Reach, node: Any) -> Iterator[Fact]:
    """Where its numbers are declared."""
    found = function_of(reach, node, "define_schema") or function_of(reach, node, "INPUT_TYPES")
    for each in ast.walk(found[1]) if found else ():
        if found and isinstance(each, ast.Constant) and (text := text_in(each)) and text.isidentifier():
            yield {"path": found[0].source.path, "line": each.lineno, "input": text}


def unmapped(reach: Reach, texts: collections.Counter[str | None]) -> Iterator[Fact]:
    """A name that stands twice may be registered where a package or a GPU is there."""
    top = sys.modules.get(str(reach.folder).replace(".", "_x_"))
    shown = getattr(top, "NODE_DISPLAY_NAME_MAPPINGS", None)
    lone = {name for name in shown if texts[name] == 1} if isinstance(shown, dict) else set()
    lone -= sys.modules["nodes"].NODE_CLASS_MAPPINGS.keys()
    for module in reach.modules.values() if lone else ():
        for node in module.source.parents:
            if isinstance(node, ast.Constant) and text_in(node) in lone:
                yield {"path": module.source.path, "line": node.lineno, "name": node.value}
