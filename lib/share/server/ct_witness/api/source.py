"""A Python file, parsed, with what its imported names stand for."""

import ast
import functools
import importlib.util
import warnings
from collections.abc import Iterator
from pathlib import Path

Function = ast.FunctionDef | ast.AsyncFunctionDef
FUNCTIONS = (ast.FunctionDef, ast.AsyncFunctionDef)


class Source:
    """One that this Python cannot parse is empty: the syntax level has its word on that."""

    def __init__(self, path: Path) -> None:
        self.path = path
        try:
            text = importlib.util.decode_source(path.read_bytes())
            with warnings.catch_warnings():
                warnings.simplefilter("ignore")
                self.tree, self.lines = ast.parse(text), text.split("\n")
        except (SyntaxError, ValueError, RecursionError, OSError):
            self.tree, self.lines = ast.Module([], []), []

    @functools.cached_property
    def parents(self) -> dict[ast.AST, ast.AST]:
        found: dict[ast.AST, ast.AST] = {}
        due: list[ast.AST] = [self.tree]
        while due:
            for child in ast.iter_child_nodes(node := due.pop()):
                if child._fields or isinstance(child, ast.stmt):  # the others are shared
                    found[child] = node
                    due.append(child)
        return found

    def ancestors(self, node: ast.AST) -> Iterator[ast.AST]:
        while node in self.parents:
            yield (node := self.parents[node])

    @functools.cached_property
    def imported(self) -> dict[str, str | None]:
        """None for a name of the pack's own, or one that stands for two things."""
        found: dict[str, str | None] = {}
        for node in self.parents:
            for name, target in imports_of(node):
                found[name] = target if found.get(name, target) == target else None
        return found

    def dotted(self, node: ast.AST) -> str | None:
        """The full name of an expression such as mm.get_torch_device."""
        if isinstance(node, ast.Attribute):
            return (holder := self.dotted(node.value)) and f"{holder}.{node.attr}"
        return self.imported.get(node.id) if isinstance(node, ast.Name) else None

    def text_of(self, node: ast.expr) -> str:
        return " ".join(self.lines[node.lineno - 1 : node.end_lineno])


def imports_of(node: ast.AST) -> Iterator[tuple[str, str | None]]:
    """The names that a statement binds, each with what it stands for."""
    if isinstance(node, ast.Import):
        for alias in node.names:
            top = alias.name.partition(".")[0]
            yield alias.asname or top, alias.name if alias.asname else top
    elif isinstance(node, ast.ImportFrom):
        for alias in node.names:
            yield alias.asname or alias.name, None if node.level else f"{node.module}.{alias.name}"


def text_in(node: ast.AST) -> str | None:
    return node.value if isinstance(node, ast.Constant) and isinstance(node.value, str) else None
