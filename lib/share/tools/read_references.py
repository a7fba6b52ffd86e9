"""Lists what a pack's Python refers to, from the files that ComfyUI runs and all that those import.

Runs in the pack's folder, and runs none of its code. Prints a JSON object on each line: file, line, kind, and
is_guarded if the code allows for failure. The kinds are:

  module    target is a file of the pack that is imported
  absolute  target is imported by that name; is_own if it can only mean a module of the pack
  text      target is a string, or several that are joined as a path; paths has what it may name in the pack
"""

import ast
import json
import os
import re
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any

ENTRY_POINTS = ("__init__.py", "prestartup_script.py", "install.py")
COMFYUI_MODULES = {"app", "execution", "main", "nodes", "server", "utils"}
ALLOWS_FOR_ABSENCE = re.compile(
    r"\btry:|exists\b|is_?file|is_?dir|makedirs|mkdir|\.write|[\"'][wa]b?\+?[\"']"
)
LONGEST_PATH = 250
SCOPES = (ast.FunctionDef, ast.AsyncFunctionDef)


def module_file(base: Path) -> Path | None:
    return next((path for path in (base / "__init__.py", Path(f"{base}.py")) if path.is_file()), None)


def is_never_run(node: ast.AST) -> bool:
    return isinstance(node, ast.If) and bool(
        re.match(r"__name__ ==|(\w+\.)?TYPE_CHECKING$", ast.unparse(node.test))
    )


def path_parts(node: ast.AST) -> list[ast.expr]:
    if isinstance(node, ast.BinOp) and isinstance(node.op, ast.Div):
        return [*(path_parts(node.left) or [node.left]), node.right]
    if isinstance(node, ast.Call) and re.search(r"(path\.join|^join|joinpath|Path)$", ast.unparse(node.func)):
        return node.args
    return []


def is_text(node: ast.AST) -> bool:
    return isinstance(node, ast.Constant) and isinstance(node.value, str)


class Source:
    # Unless some file changes sys.path, an absolute import cannot reach the pack's own modules.
    path_is_changed = False

    def __init__(self, path: Path) -> None:
        self.path = path
        self.text = path.read_text(encoding="utf-8", errors="replace")
        self.lines = self.text.splitlines()

    def own_modules(self, node: ast.Import | ast.ImportFrom) -> Iterator[Path]:
        """The files that an import may mean, if the pack's top or the importer's folder is on the path."""
        level, prefix = (node.level, node.module or "") if isinstance(node, ast.ImportFrom) else (0, "")
        folders = list(self.path.parents)[level - 1 : level] if level else {Path(), self.path.parent}
        for folder in folders:
            for alias in node.names:
                parts = [part for part in f"{prefix}.{alias.name}".split(".") if part]
                for count in range(1, len(parts) + 1):
                    if found := module_file(folder.joinpath(*parts[:count])):
                        yield found

    def imports(self, node: ast.Import | ast.ImportFrom) -> Iterator[dict[str, Any]]:
        files = list(dict.fromkeys(self.own_modules(node)))
        is_relative = isinstance(node, ast.ImportFrom) and node.level > 0
        names = (
            [node.module or ""] if isinstance(node, ast.ImportFrom) else [alias.name for alias in node.names]
        )
        is_own = bool(files) and Source.path_is_changed
        if is_own and not is_relative and names[0].partition(".")[0] in COMFYUI_MODULES:
            wanted = re.compile(rf"^(def |class )?{re.escape(node.names[0].name)}\b", re.MULTILINE)
            is_own = isinstance(node, ast.ImportFrom) and bool(wanted.search(Source(files[-1]).text))
        for name in [] if is_relative else names:
            yield {"kind": "absolute", "target": name, "is_own": is_own}
        for file in files if is_relative or is_own else []:
            yield {"kind": "module", "target": file.as_posix()}

    def text_fact(self, text: str, scope: ast.AST) -> dict[str, Any]:
        is_path = 0 < len(text) < LONGEST_PATH and text.isprintable()
        candidates = (
            [os.path.normpath(folder / text.lstrip("/")) for folder in self.path.parents] if is_path else []
        )
        paths = [path for path in candidates if not path.startswith(".") and os.path.exists(path)]
        fact: dict[str, Any] = {"kind": "text", "target": text[:LONGEST_PATH], "paths": paths}
        if paths or "custom_nodes" in text:
            lines = (
                self.lines[scope.lineno - 1 : scope.end_lineno] if isinstance(scope, SCOPES) else self.lines
            )
            fact["is_guarded"] = bool(ALLOWS_FOR_ABSENCE.search("\n".join(lines)))
        return fact

    def facts(self, node: ast.AST, scope: ast.AST, in_try: bool = False) -> Iterator[dict[str, Any]]:
        place = {"file": self.path.as_posix(), "line": getattr(node, "lineno", 0)}
        children, parts = list(ast.iter_child_nodes(node)), path_parts(node)
        if isinstance(node, ast.Import | ast.ImportFrom):
            yield from (place | fact | {"is_guarded": in_try} for fact in self.imports(node))
        elif is_never_run(node):
            children = list(getattr(node, "orelse", []))
        elif isinstance(node, ast.Expr) and is_text(node.value):
            children = []
        elif (
            isinstance(node, ast.Assign)
            and ast.unparse(node.targets[0]) == "WEB_DIRECTORY"
            and is_text(node.value)
        ):
            yield (
                place
                | self.text_fact(ast.literal_eval(node.value), scope)
                | {"is_joined": True, "is_guarded": False}
            )
            children = []
        elif is_text(node):
            yield place | self.text_fact(getattr(node, "value", ""), scope)
        elif any(map(is_text, parts)):
            text = "/".join(ast.literal_eval(part) for part in parts if is_text(part))
            yield place | self.text_fact(text, scope) | {"is_joined": "__file__" in self.text}
            children = [part for part in parts if not is_text(part)]
        for child in children:
            inner = node if isinstance(node, SCOPES) else scope
            yield from self.facts(child, inner, in_try or isinstance(node, ast.Try))


def walk() -> list[dict[str, Any]]:
    queue = [Path(name) for name in ENTRY_POINTS if Path(name).is_file()]
    found = []
    for path in queue:
        source = Source(path)
        Source.path_is_changed |= "sys.path" in source.text
        try:
            tree = ast.parse(path.read_bytes())
            facts = list(source.facts(tree, tree))
        except (SyntaxError, ValueError, RecursionError):
            continue  # the syntax level's to report
        found += facts
        imported = (Path(fact["target"]) for fact in facts if fact["kind"] == "module")
        queue += [file for file in dict.fromkeys(imported) if file not in queue]
    return found


if __name__ == "__main__":
    references = walk()
    # Files that came before the one that changes the path may be read after it.
    for each in walk() if Source.path_is_changed else references:
        if (
            each["kind"] != "text"
            or each["paths"]
            or "/" in each["target"]
            or "custom_nodes" in each["target"]
        ):
            json.dump(each, sys.stdout)
            print()
