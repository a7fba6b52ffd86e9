"""Statements and imports. A try block is taken to succeed, as it does where all is installed."""

import ast
import contextlib
from pathlib import Path
from typing import Any

from .calls import Calls, Jump
from .expressions import truth
from .values import Foreign, Function, Object, Scope, Table, Unknown, exactly

# The pack's name as a module.
PACK = "pack-under-test"


class Reader(Calls):
    def __init__(self, folder: Path) -> None:
        super().__init__()
        self.folder = folder
        self.modules: dict[tuple[str, ...], Any] = {}

    def load(self, parts: tuple[str, ...]) -> Any:
        """The pack's module at this path, or None."""
        parent = self.load(parts[:-1]) if parts else None
        if parts in self.modules:
            return self.modules[parts]
        place = self.folder.joinpath(*parts)
        file = next((f for f in (place / "__init__.py", Path(f"{place}.py")) if f.is_file()), None)
        if not file and not place.is_dir():
            return None
        relative = (file or place / "__init__.py").relative_to(self.folder)
        self.modules[parts] = scope = Scope(Table(self.doubts), str(relative))
        scope.names.put("__name__", ".".join((PACK, *parts)), self.doubts)
        scope.names.put("__package__", ".".join((PACK, *relative.parts[:-1])), self.doubts)
        before = self.doubts, self.file, self.line
        try:
            self.block(ast.parse(file.read_bytes()).body if file else [], scope)
        except (SyntaxError, ValueError, OSError, Jump) as error:
            scope.names.gap = Unknown(scope.file, getattr(error, "lineno", None) or 0)
            self.unseen = self.unseen or scope.names.gap
        self.doubts, self.file, self.line = before
        if isinstance(parent, Scope):
            parent.names.put(parts[-1], scope, parent.names.born)
        return self.modules[parts]

    def module(self, name: str, level: int, scope: Scope) -> Any:
        parts = tuple(filter(None, name.split(".")))
        if level:
            return self.load(Path(scope.file).parts[:-level] + parts) or self.unknown()
        if parts[:1] == (PACK,):
            return self.load(parts[1:]) or self.unknown()
        return Foreign(self.file, self.line, name)

    def bind(self, name: str, value: Any, scope: Scope) -> None:
        (scope.module() if name in scope.global_names else scope).names.put(name, value, self.doubts)

    def on_Import(self, tree: ast.Import, scope: Scope) -> None:
        for alias in tree.names:
            name = alias.name if alias.asname else alias.name.partition(".")[0]
            self.bind(alias.asname or name, Foreign(self.file, self.line, name), scope)

    def import_all(self, module: Any, scope: Scope) -> None:
        if not isinstance(module, Scope):
            scope.names.gap = scope.names.gap or self.unknown()
            return
        listed = exactly(module.names.values.get("__all__"))
        scope.names.gap = scope.names.gap or module.names.gap
        for name, value in list(module.names.values.items()):
            if name in listed if listed else not str(name).startswith("_"):
                self.bind(name, value, scope)

    def on_ImportFrom(self, tree: ast.ImportFrom, scope: Scope) -> None:
        module = self.module(tree.module or "", tree.level, scope)
        for alias in tree.names:
            if alias.name == "*":
                self.import_all(module, scope)
            elif isinstance(module, Scope) and alias.name not in module.names.values:
                inner = self.module(f"{tree.module or ''}.{alias.name}", tree.level, scope)
                self.bind(alias.asname or alias.name, inner, scope)
            else:
                self.bind(alias.asname or alias.name, self.attribute(module, alias.name), scope)

    def assign(self, target: ast.expr, value: Any, scope: Scope) -> None:
        if isinstance(target, ast.Name):
            self.bind(target.id, value, scope)
        elif isinstance(target, (ast.Tuple, ast.List)):
            members = exactly(value) or []
            fits = len(members) == len(target.elts)
            for index, part in enumerate(target.elts):
                self.assign(part, members[index] if fits else self.unknown(value), scope)
        elif isinstance(target, ast.Starred):
            self.assign(target.value, self.unknown(), scope)
        elif isinstance(target, ast.Attribute):
            self.set_attribute(self.visit(target.value, scope), target.attr, value)
        elif isinstance(target, ast.Subscript):
            self.store(self.visit(target.value, scope), self.visit(target.slice, scope), value)

    def store(self, owner: Any, key: Any, value: Any) -> None:
        if isinstance(owner, Table) and owner.is_list:
            owner.spoil(self.unknown())
        elif isinstance(owner, Table):
            owner.put(key, value, self.doubts)
        elif isinstance(owner, Foreign) and owner.name.endswith("NODE_CLASS_MAPPINGS"):
            self.unseen = self.unseen or self.unknown()
        elif isinstance(value, Table):
            self.lose_sight([value])

    def on_Assign(self, tree: ast.Assign, scope: Scope) -> None:
        value = self.visit(tree.value, scope)
        for target in tree.targets:
            self.assign(target, value, scope)

    def on_AnnAssign(self, tree: ast.AnnAssign, scope: Scope) -> None:
        if tree.value:
            self.assign(tree.target, self.visit(tree.value, scope), scope)

    def on_AugAssign(self, tree: ast.AugAssign, scope: Scope) -> None:
        old, value = self.visit(tree.target, scope), self.visit(tree.value, scope)
        if isinstance(old, Table) and isinstance(tree.op, (ast.Add, ast.BitOr)):
            old.merge(value, self.doubts, self.unknown(value))
        else:
            self.assign(tree.target, self.combine(old, tree.op, value), scope)

    def on_Delete(self, tree: ast.Delete, scope: Scope) -> None:
        for target in (t for t in tree.targets if isinstance(t, ast.Subscript)):
            if isinstance(owner := self.visit(target.value, scope), Table):
                self.remove(owner, self.visit(target.slice, scope))

    def on_Global(self, tree: ast.Global, scope: Scope) -> None:
        scope.global_names.update(tree.names)

    def on_Expr(self, tree: ast.Expr, scope: Scope) -> None:
        self.visit(tree.value, scope)

    def on_Yield(self, tree: ast.expr, scope: Scope) -> Unknown:
        scope.results.append(self.unknown())
        return self.unknown()

    on_YieldFrom = on_Yield

    def define(self, tree: ast.FunctionDef | ast.ClassDef, value: Any, scope: Scope) -> None:
        for decorator in reversed([self.visit(each, scope) for each in tree.decorator_list]):
            if not isinstance(decorator, Foreign):
                value = self.call(decorator, [value])
        self.bind(tree.name, value, scope)

    def on_FunctionDef(self, tree: ast.FunctionDef, scope: Scope) -> None:
        # A method does not see the names of its class.
        outer = scope.outer if scope.outer and "__qualname__" in scope.names.values else scope
        self.define(tree, Function(tree, outer), scope)

    on_AsyncFunctionDef = on_UnparsedFunction = on_FunctionDef

    def on_ClassDef(self, tree: ast.ClassDef, scope: Scope) -> None:
        made = Object(Table(self.doubts), [self.visit(base, scope) for base in tree.bases])
        made.names.put("__qualname__", tree.name, self.doubts)
        self.block(tree.body, Scope(made.names, scope.file, scope))
        made.names.put("__name__", tree.name, self.doubts)
        options = Table(self.doubts)
        for keyword in tree.keywords:
            options.put(keyword.arg, self.visit(keyword.value, scope), self.doubts)
        if isinstance(options.values.get("metaclass"), Object):
            self.unseen = self.unseen or self.unknown()
        if parent := Object(Table(()), made.bases).holder("__init_subclass__"):
            self.call(parent.names.values["__init_subclass__"], [made], options)
        self.define(tree, made, scope)

    def perhaps(self, body: list[ast.stmt], scope: Scope, doubt: Unknown) -> None:
        """A jump out of it puts in doubt whatever it would have jumped over."""
        self.doubts += (doubt,)
        try:
            self.block(body, scope)
        except Jump as jump:
            if jump.kind is not ast.Raise:
                self.doubts += (self.unknown(doubt),)
        self.doubts = tuple(other for other in self.doubts if other is not doubt)

    def on_If(self, tree: ast.If, scope: Scope) -> None:
        holds = truth(self.visit(tree.test, scope))
        if holds is not None:
            self.block(tree.body if holds else tree.orelse, scope)
            return
        for body in (tree.body, tree.orelse):
            self.perhaps(body, scope, Unknown(scope.file, tree.lineno))

    def on_Match(self, tree: ast.Match, scope: Scope) -> None:
        for case in tree.cases:
            self.perhaps(case.body, scope, Unknown(scope.file, tree.lineno))

    def on_For(self, tree: ast.For | ast.While, scope: Scope) -> None:
        def turn(member: Any) -> None:
            if not isinstance(tree, ast.While):
                self.assign(tree.target, member, scope)
            try:
                self.block(tree.body, scope)
            except Jump as jump:
                if jump.kind is not ast.Continue:
                    raise

        before, results = self.doubts, len(scope.results)
        members = self.unknown() if isinstance(tree, ast.While) else self.visit(tree.iter, scope)
        try:
            self.each(members, turn)
            self.block(tree.orelse, scope)
        except Jump as jump:
            if jump.kind is not ast.Break and self.doubts == before:
                raise
        self.doubts = before + ((self.unknown(),) if len(scope.results) > results else ())

    on_While = on_AsyncFor = on_For

    def on_Try(self, tree: ast.Try, scope: Scope) -> None:
        try:
            self.block(tree.body + tree.orelse, scope)
        except Jump as jump:
            if jump.kind is not ast.Raise or not tree.handlers:
                raise
            self.block(tree.handlers[0].body, scope)
        finally:
            with contextlib.suppress(Jump):
                self.block(tree.finalbody, scope)

    on_TryStar = on_Try

    def on_With(self, tree: ast.With, scope: Scope) -> None:
        for item in tree.items:
            self.visit(item.context_expr, scope)
            if item.optional_vars:
                self.assign(item.optional_vars, self.unknown(), scope)
        self.block(tree.body, scope)

    on_AsyncWith = on_With

    def on_Return(self, tree: ast.Return, scope: Scope) -> None:
        scope.results.append(self.visit(tree.value, scope) if tree.value else None)
        raise Jump(tree)

    def on_Raise(self, tree: ast.stmt, scope: Scope) -> None:
        raise Jump(tree)

    on_Break = on_Continue = on_Raise
