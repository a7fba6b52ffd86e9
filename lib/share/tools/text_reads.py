"""Where a module reads a file that lies beside it as text, and names no encoding.

A path is followed from __file__ as a pattern for fnmatch, relative to the pack, with * for what is unknown.
"""

from __future__ import annotations

import ast
import posixpath
import re
from collections import defaultdict
from collections.abc import Iterator

# Stands for the pack's folder, with room above it, so that a path that leaves the pack is seen to.
PACK = "/above/pack"
UNKNOWN = "*"
MAX_DEPTH = 16
MAX_PATTERNS = 32
UNCHANGING = {
    "abspath",
    "realpath",
    "normpath",
    "resolve",
    "absolute",
    "str",
    "fspath",
    "as_posix",
    "sorted",
    "list",
}
JOINING = {"join", "joinpath", "Path", "PurePath", "glob", "iglob"}
FUNCTIONS = (ast.FunctionDef, ast.AsyncFunctionDef)
LEAVES = (ast.Name, ast.Constant, ast.expr_context, ast.operator)


def escaped(text: str) -> str:
    return re.sub(r"[*?[\\]", r"\\\g<0>", text)


def name_of(node: ast.AST) -> str:
    """The last part of a dotted name."""
    return node.attr if isinstance(node, ast.Attribute) else node.id if isinstance(node, ast.Name) else ""


def is_module(node: ast.AST) -> bool:
    return ast.unparse(node) in {"os", "os.path", "path", "osp", "pathlib", "glob", "io", "builtins"}


def is_main_block(node: ast.AST) -> bool:
    return (
        isinstance(node, ast.If)
        and isinstance(node.test, ast.Compare)
        and name_of(node.test.left) == "__name__"
    )


def argument(call: ast.Call, position: int, name: str) -> ast.expr | None:
    by_name = (each.value for each in call.keywords if each.arg == name)
    return call.args[position] if 0 <= position < len(call.args) else next(by_name, None)


def path_read_by(call: ast.Call) -> ast.expr | None:
    """None unless the call surely reads text in the default encoding."""
    function, name = call.func, name_of(call.func)
    owner = function.value if isinstance(function, ast.Attribute) else None
    if name not in {"open", "read_text"} or any(each.arg is None for each in call.keywords):
        return None
    if name == "read_text":
        path, mode, encoding = owner, None, argument(call, 0, "encoding")
    elif owner is None or name_of(owner) in {"io", "builtins"}:
        path, mode, encoding = (
            argument(call, 0, "file"),
            argument(call, 1, "mode"),
            argument(call, 3, "encoding"),
        )
    else:
        path, mode, encoding = owner, argument(call, 0, "mode"), argument(call, 2, "encoding")
    reads_text = mode is None or (isinstance(mode, ast.Constant) and mode.value in {"r", "rt", "r+"})
    is_default = encoding is None or (isinstance(encoding, ast.Constant) and encoding.value is None)
    return path if reads_text and is_default else None


class Module:
    """What each name may stand for, and each call, with the functions around it."""

    def __init__(self, file: str, tree: ast.Module) -> None:
        self.path = f"{PACK}/{escaped(file)}"
        self.bindings: dict[tuple[ast.AST | None, str], list[tuple[ast.expr, ast.AST]]] = defaultdict(list)
        self.calls: list[tuple[ast.Call, ast.AST]] = []
        self.outer: dict[ast.AST, ast.AST] = {}
        self.known: dict[ast.expr, list[str]] = {}
        self.collect(tree, tree)

    def collect(self, node: ast.AST, scope: ast.AST) -> None:
        if is_main_block(node):
            return
        if isinstance(node, FUNCTIONS):
            self.outer[node], scope = scope, node
        elif isinstance(node, ast.Call):
            self.calls.append((node, scope))
        elif isinstance(node, ast.Assign):
            for target in node.targets:
                self.bind(target, node.value, scope)
        elif isinstance(node, ast.AnnAssign) and node.value:
            self.bind(node.target, node.value, scope)
        elif isinstance(node, (ast.For, ast.comprehension)):
            self.bind(node.target, node.iter, scope)
        for child in ast.iter_child_nodes(node):
            if not isinstance(child, LEAVES):
                self.collect(child, scope)

    def bind(self, target: ast.expr, value: ast.expr, scope: ast.AST) -> None:
        self.bindings[scope if isinstance(target, ast.Name) else None, name_of(target)].append((value, scope))

    def passed_to(
        self, function: ast.FunctionDef | ast.AsyncFunctionDef, name: str
    ) -> list[tuple[ast.expr, ast.AST]]:
        names = [each.arg for each in function.args.args if each.arg not in {"self", "cls"}]
        position = names.index(name) if name in names else -1
        calls = [(call, scope) for call, scope in self.calls if name_of(call.func) == function.name]
        return [(value, scope) for call, scope in calls if (value := argument(call, position, name))]

    def sources(self, name: str, scope: ast.AST) -> list[tuple[ast.expr, ast.AST]]:
        if isinstance(scope, FUNCTIONS):
            if name in {each.arg for each in scope.args.args + scope.args.kwonlyargs}:
                return self.passed_to(scope, name) + self.bindings[scope, name]
            return self.bindings[scope, name] or self.sources(name, self.outer[scope])
        return self.bindings[scope, name]

    def patterns(self, node: ast.expr, scope: ast.AST) -> list[str]:
        if node not in self.known:
            self.known[node] = [UNKNOWN]  # for a name that is defined by itself
            self.known[node] = list(dict.fromkeys(self.evaluate(node, scope)))[:MAX_PATTERNS] or [UNKNOWN]
        return self.known[node]

    def joined(self, parts: list[ast.expr], scope: ast.AST, as_path: bool) -> list[str]:
        starts = [""]
        for part in parts:
            ends = self.patterns(part, scope)
            starts = [posixpath.join(a, b) if as_path else a + b for a in starts for b in ends][:MAX_PATTERNS]
        return starts

    def above(self, node: ast.expr, scope: ast.AST, levels: int = 1) -> list[str]:
        return [
            posixpath.normpath(path + "/.." * levels) for path in self.patterns(node, scope) if PACK in path
        ]

    def evaluate(self, node: ast.expr, scope: ast.AST) -> list[str]:
        if isinstance(node, ast.Constant) and isinstance(node.value, str):
            return [node.value.replace("\\", "/").replace("[", "\\[")]
        if isinstance(node, ast.Name) and node.id == "__file__":
            return [self.path]
        if isinstance(node, ast.Attribute) and node.attr == "parent":
            return self.above(node.value, scope)
        if isinstance(node, (ast.Name, ast.Attribute)):
            # An attribute of self or of a class is set through self, or in the class's body.
            sources = self.bindings[None, name_of(node)] if isinstance(node, ast.Attribute) else []
            return [
                path
                for source in sources or self.sources(name_of(node), scope)
                for path in self.patterns(*source)
            ]
        if (
            isinstance(node, ast.Subscript)
            and isinstance(node.value, ast.Attribute)
            and node.value.attr == "parents"
        ):
            level = node.slice.value if isinstance(node.slice, ast.Constant) else None
            return (
                self.above(node.value.value, scope, level + 1)
                if isinstance(level, int) and level < MAX_DEPTH
                else []
            )
        if isinstance(node, ast.BinOp) and isinstance(node.op, (ast.Add, ast.Div)):
            return self.joined([node.left, node.right], scope, isinstance(node.op, ast.Div))
        if isinstance(node, ast.JoinedStr):
            return self.joined(node.values, scope, False)
        if isinstance(node, ast.FormattedValue):
            return self.patterns(node.value, scope)
        if isinstance(node, (ast.List, ast.Tuple)):
            return [path for item in node.elts for path in self.patterns(item, scope)]
        return self.evaluate_call(node, scope) if isinstance(node, ast.Call) else []

    def evaluate_call(self, call: ast.Call, scope: ast.AST) -> list[str]:
        name, parts = name_of(call.func), call.args
        if isinstance(call.func, ast.Attribute) and not is_module(call.func.value):
            parts = [call.func.value, *parts]
        if not parts:
            return []
        if name == "dirname":
            return self.above(parts[0], scope)
        if name == "with_name":
            return [
                f"{folder}/{file}"
                for folder in self.above(parts[0], scope)
                for file in self.patterns(parts[-1], scope)
            ]
        if name == "iterdir":
            return [f"{folder}/{UNKNOWN}" for folder in self.patterns(parts[0], scope)]
        if name in UNCHANGING:
            return self.patterns(parts[0], scope)
        return self.joined(parts, scope, True) if name in JOINING else []


def text_reads(file: str, source: bytes) -> Iterator[dict[str, object]]:
    if b"__file__" not in source or not (b"open(" in source or b"read_text(" in source):
        return
    module = Module(file, ast.parse(source))
    for call, scope in module.calls:
        path = path_read_by(call)
        for pattern in map(posixpath.normpath, module.patterns(path, scope) if path else []):
            if pattern.startswith(f"{PACK}/"):
                yield {
                    "file": file,
                    "line": call.lineno,
                    "end_line": call.end_lineno,
                    "pattern": pattern[len(PACK) + 1 :],
                }
