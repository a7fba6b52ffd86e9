"""The line on which each class of a file begins. inspect would parse the whole file again for every class."""

import ast
import functools
from collections.abc import Iterator
from pathlib import Path


def classes_in(parent: ast.AST, scope: str) -> Iterator[tuple[str, int]]:
    for child in ast.iter_child_nodes(parent):
        if isinstance(child, ast.ClassDef):
            yield scope + child.name, child.lineno
            yield from classes_in(child, f"{scope}{child.name}.")
        elif isinstance(child, (ast.FunctionDef, ast.AsyncFunctionDef)):
            yield from classes_in(child, f"{scope}{child.name}.<locals>.")
        elif not isinstance(child, ast.expr):
            yield from classes_in(child, scope)


@functools.cache
def of_file(file: str) -> dict[str, int]:
    """By __qualname__."""
    return dict(classes_in(ast.parse(Path(file).read_bytes()), ""))
