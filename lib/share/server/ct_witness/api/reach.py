"""The code of a pack that its nodes and routes can reach, going by names."""

import ast
import os
import sys
from collections.abc import Iterable, Iterator
from pathlib import Path

from .guards import Guards, names_in
from .source import FUNCTIONS, Source, text_in

# ComfyUI and torch call these.
CALLED_FOR_US = {
    "INPUT_TYPES",
    "IS_CHANGED",
    "VALIDATE_INPUTS",
    "define_schema",
    "execute",
    "validate_inputs",
}
CALLED_FOR_US |= {"fingerprint_inputs", "check_lazy_status", "comfy_entrypoint", "get_node_list", "forward"}


def definitions_in(holder: ast.AST) -> Iterator[ast.AST]:
    for node in ast.iter_child_nodes(holder):
        if isinstance(node, (*FUNCTIONS, ast.ClassDef)):
            yield node
        elif isinstance(node, (ast.If, ast.Try)):
            yield from definitions_in(node)


class Module:
    def __init__(self, path: Path) -> None:
        self.source = Source(path)
        self.guards = Guards(self.source)
        self.reached: set[ast.AST] = set()
        self.mentioned: set[str] = set()
        self.waiting = list(definitions_in(self.source.tree))
        self.renamed = {
            alias.asname or alias.name: alias.name
            for node in self.source.parents
            if isinstance(node, ast.ImportFrom)
            for alias in node.names
        }
        self.has_star = "*" in self.renamed


class Reach:
    def __init__(self, folder: Path, loaded: Iterable[Path], node_classes: Iterable[type]) -> None:
        self.folder = folder
        self.roots = [
            path for each in sys.path if (path := Path(os.path.abspath(each))).is_relative_to(folder)
        ]
        self.modules: dict[Path, Module] = {}
        self.exported = CALLED_FOR_US | {kind.__name__ for each in node_classes for kind in each.__mro__}
        self.attributes = set(CALLED_FOR_US)
        for path in (folder / "__init__.py", folder / "prestartup_script.py", *loaded):
            self.enter(path)
        while due := [
            (each, unit) for each in self.modules.values() for unit in each.waiting if self.is_due(each, unit)
        ]:
            for module, unit in due:
                module.waiting.remove(unit)
                self.run(module, unit)

    def enter(self, path: Path) -> None:
        if (
            path not in self.modules
            and path.suffix == ".py"
            and path.is_relative_to(self.folder)
            and path.is_file()
        ):
            module = self.modules[path] = Module(path)
            self.run(module, module.source.tree)

    def is_due(self, module: Module, unit: ast.AST) -> bool:
        name: str = unit.name  # type: ignore[attr-defined]
        holder = next(
            each for each in module.source.ancestors(unit) if not isinstance(each, (ast.If, ast.Try))
        )
        if isinstance(holder, ast.ClassDef):
            of_comfyui = any((module.source.dotted(base) or "").startswith("comfy") for base in holder.bases)
            return name in self.attributes or name.startswith("__") or of_comfyui
        decorators = (each for decorator in unit.decorator_list for each in names_in(decorator))  # type: ignore[attr-defined]
        return name in module.mentioned or name in self.exported or "routes" in decorators

    def run(self, module: Module, unit: ast.AST) -> None:
        if isinstance(unit, ast.ClassDef):
            module.waiting.extend(definitions_in(unit))
        for node in module.guards.unguarded(unit):
            module.reached.add(node)
            if isinstance(node, ast.Name):
                module.mentioned.add(node.id)
                if node.id in module.renamed or module.has_star:
                    self.exported.add(module.renamed.get(node.id, node.id))
            elif isinstance(node, ast.Attribute):
                self.attributes.add(node.attr)
                if isinstance(node.value, ast.Name) and self.is_own_module(module, node.value.id):
                    self.exported.add(node.attr)
            elif isinstance(node, (ast.Import, ast.ImportFrom)):
                for path in self.files_of(module, node):
                    self.enter(path)
            elif isinstance(node, ast.Assign) and "FUNCTION" in names_in(node.targets[0]):
                self.attributes.add(text_in(node.value) or "")

    def is_own_module(self, module: Module, name: str) -> bool:
        target = module.source.imported.get(name, "")
        return target is None or any(
            (root / target.partition(".")[0]).exists() for root in self.roots if target
        )

    def files_of(self, module: Module, node: ast.Import | ast.ImportFrom) -> Iterator[Path]:
        is_from = isinstance(node, ast.ImportFrom)
        start = (node.module or "").split(".") if isinstance(node, ast.ImportFrom) else []
        level = node.level if isinstance(node, ast.ImportFrom) else 0
        for root in module.source.path.parents[level - 1 : level] if level else self.roots:
            for alias in node.names:
                place = root
                for part in filter(None, [*start, alias.name] if is_from else alias.name.split(".")):
                    place /= part
                    yield from (place / "__init__.py", place.with_name(f"{part}.py"))
