"""What a pack's source says about the place of an exception. Frames are the pack's, outermost first."""

import ast
import functools
import linecache
import os
import re
import sys
from collections.abc import Iterable, Iterator
from pathlib import Path
from types import FrameType, FunctionType, TracebackType

from . import origins

FUNCTIONS = (ast.FunctionDef, ast.AsyncFunctionDef)
NEVER_RUN = re.compile(r"__main__|TYPE_CHECKING")


def text_of(file: str) -> str:
    return "".join(linecache.getlines(file))


@functools.lru_cache(maxsize=8)
def tree_of(file: str) -> ast.Module:
    return ast.parse(text_of(file))


def statements_at(body: ast.AST, line: int) -> Iterator[ast.stmt]:
    """Those that hold the line, the outermost first."""
    for node in ast.iter_child_nodes(body):
        if isinstance(node, ast.stmt) and spans(node, line):
            yield node
        if isinstance(node, (ast.ExceptHandler, ast.match_case)) or (
            isinstance(node, ast.stmt) and spans(node, line)
        ):
            yield from statements_at(node, line)


def folder_of(frames: list[FrameType]) -> str:
    return origins.PACKS + next(origins.in_pack(frames[-1].f_code.co_filename, 0)).pack + os.sep


def mentions(word: str, frames: list[FrameType]) -> bool:
    spelt = re.compile(rf"(?<![\w}}]){re.escape(word)}(?!\w)")
    is_name = word[:1].isalnum() or word[:1] == "_"
    return is_name and any(spelt.search(text_of(frame.f_code.co_filename)) for frame in frames)


def is_own_module(name: str, frames: list[FrameType]) -> bool:
    """Under the pack's own name, or under that of a package or file in it."""
    if not frames:
        return False
    top, folder = name.partition(".")[0], folder_of(frames)
    package = origins.namespace(sys.modules[top]) if top in sys.modules else {}
    if any(os.path.abspath(path).startswith(folder[:-1]) for path in package.get("__path__", ())):
        return True
    beside = (folder, os.path.dirname(frames[-1].f_code.co_filename))
    is_caller = Path(frames[-1].f_code.co_filename).stem == top  # a wrapper named for its library
    return not package and not is_caller and any(Path(each, f"{top}.py").is_file() for each in beside)


def spans(node: ast.stmt, line: int) -> bool:
    return node.lineno <= line <= (node.end_lineno or 0)


def statements_elsewhere(tree: ast.AST, file: str, frames: list[FrameType]) -> Iterator[ast.AST]:
    """All but the functions that were running, and what an import never runs."""
    lines = [frame.f_lineno for frame in frames if frame.f_code.co_filename == file]
    for node in ast.iter_child_nodes(tree):
        is_running = isinstance(node, FUNCTIONS) and any(spans(node, line) for line in lines)
        if not is_running and not (isinstance(node, ast.If) and NEVER_RUN.search(ast.unparse(node.test))):
            yield node
            yield from statements_elsewhere(node, file, frames)


def binds(node: ast.AST, name: str) -> bool:
    if isinstance(node, ast.alias):
        return (node.asname or node.name.partition(".")[0]) == name
    if isinstance(node, (*FUNCTIONS, ast.ClassDef)):
        return node.name == name
    return isinstance(node, ast.Name) and node.id == name and isinstance(node.ctx, ast.Store)


def sets_global(name: str, frames: list[FrameType]) -> bool:
    """Under a condition at the module's top, or in another function."""
    file = frames[-1].f_code.co_filename if frames else ""
    tree = tree_of(file)
    nodes = list(statements_elsewhere(tree, file, frames))
    local: set[ast.AST] = set()
    for scope in (node for node in nodes if isinstance(node, (*FUNCTIONS, ast.ClassDef, ast.comprehension))):
        inner = list(ast.walk(scope))[1:]
        if not any(isinstance(each, ast.Global) and name in each.names for each in inner):
            local.update(inner)
    is_importing = bool(frames) and frames[-1].f_code.co_name == "<module>"
    return not is_importing and any(binds(node, name) for node in nodes if node not in local)


def sets_attribute(name: str, frames: list[FrameType]) -> dict[str, bool]:
    """Whether other code sets it on an object that it is given, and whether any class of the pack has it."""
    found = {"is_set_elsewhere": False, "is_defined": False}
    imported = map(origins.module_file, list(sys.modules.values())) if frames else ()
    for file in {each for each in imported if each.startswith(folder_of(frames)) and name in text_of(each)}:
        tree = tree_of(file)
        elsewhere = set(statements_elsewhere(tree, file, frames))
        for node in ast.walk(tree):
            if isinstance(node, ast.Attribute) and node.attr == name and isinstance(node.ctx, ast.Store):
                is_given = ast.unparse(node.value) not in ("self", "cls")
            elif isinstance(node, ast.Call) and any(getattr(each, "value", 0) == name for each in node.args):
                is_given = ast.unparse(node.func) == "setattr"
            elif binds(node, name):
                is_given = False
            else:
                continue
            found["is_defined"] = True
            found["is_set_elsewhere"] |= is_given and node in elsewhere
    return found


def words_in(texts: Iterable[str]) -> list[str]:
    return sorted(set(re.findall("[a-z]+", " ".join(texts).lower())))


def sources_of(name: str, tree: ast.AST, frame: FrameType) -> Iterator[str]:
    """The calls whose result this function stored under the name, and the names that those functions use."""
    lines = range(frame.f_code.co_firstlineno, frame.f_lineno + 1)
    for node in (each for each in ast.walk(tree) if isinstance(each, ast.Assign) and each.lineno in lines):
        if isinstance(node.value, ast.Call) and any(binds(target, name) for target in node.targets):
            yield (called := ast.unparse(node.value.func))
            function = frame.f_globals.get(called)
            yield from function.__code__.co_names if isinstance(function, FunctionType) else ()


def words_at(entry: TracebackType, is_deliberate: bool) -> dict[str, list[str]]:
    """Those of the conditions of a raise; and of the sources of the empty values there, or in the line."""
    frame, line = entry.tb_frame, entry.tb_lineno
    around = list(statements_at(tree_of(frame.f_code.co_filename), line))
    tests = [node.test for node in around if isinstance(node, (ast.If, ast.Assert))]
    parts = (
        list(map(ast.unparse, tests))
        if is_deliberate
        else [linecache.getline(frame.f_code.co_filename, line).partition("#")[0]]
    )
    values = {
        name: frame.f_locals.get(name, frame.f_globals.get(name, ...))
        for name in re.findall(r"\w+", " ".join(parts))
    }
    empty = [
        name for name, each in values.items() if type(each) in (list, tuple, bool, type(None)) and not each
    ]
    functions = (node for node in reversed(around) if isinstance(node, FUNCTIONS))
    scope: ast.AST = next(functions, None) or tree_of(frame.f_code.co_filename)
    sources = (source for name in empty for source in sources_of(name, scope, frame))
    return {"words": words_in(parts if is_deliberate else []), "sources": words_in(sources)}
