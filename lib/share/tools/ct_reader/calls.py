"""Calls: the pack's own functions are followed, and a few of Python's are understood."""

import ast
import re
from typing import Any

from .expressions import MAX_TEXT, PLAIN, Expressions
from .harmless import only_reads
from .values import FIELDS, Foreign, Function, Method, Object, Scope, Table, Unknown, exactly

MAX_DEPTH = 12
STRING_METHODS = {"lower", "upper", "title", "capitalize", "strip", "lstrip", "rstrip", "replace"}
STRING_METHODS |= {"removeprefix", "removesuffix", "startswith", "endswith", "format"}
HARMLESS_METHODS = {"sort", "reverse", "index", "count"}
# After one of these, any file of the pack may have run.
LOADERS = {"exec", "__import__", "import_module", "spec_from_file_location", "SourceFileLoader", "run_path"}


class Jump(Exception):
    """return, break, continue or raise."""

    def __init__(self, tree: ast.stmt) -> None:
        self.kind = type(tree)


class Calls(Expressions):
    def __init__(self) -> None:
        super().__init__()
        self.active: list[ast.AST] = []
        self.unseen: Unknown | None = None  # where nodes may register out of our sight

    def block(self, body: list[ast.stmt], scope: Scope) -> None:
        for statement in body:
            self.visit(statement, scope)

    def on_Call(self, tree: ast.Call, scope: Scope) -> Any:
        callee, values = self.visit(tree.func, scope), self.listed(tree.args, scope)
        named = Table(self.doubts)
        for keyword in tree.keywords:
            if keyword.arg:
                named.put(keyword.arg, self.visit(keyword.value, scope), self.doubts)
            else:
                named.merge(self.visit(keyword.value, scope), self.doubts, self.unknown())
        self.file, self.line = scope.file, tree.lineno
        known = exactly(values)
        name = callee.name if isinstance(callee, Foreign) else f".{getattr(tree.func, 'attr', '')}"
        if known is not None and isinstance(callee, Foreign):
            return self.call_foreign(callee, known, named, scope)
        is_followed = isinstance(callee, (Function, Object))
        if only_reads(name) and not is_followed and (known is None or name != ".format"):
            return self.unknown(callee)
        if known is None:
            return self.lose_sight([callee, *values.values.values(), *named.values.values()])
        return self.call(callee, known, named)

    def lose_sight(self, values: list[Any], cause: Any = None) -> Unknown:
        """Code that we cannot follow may change what it is given, and call it."""
        here, result = self.unknown(), self.unknown(cause)
        waiting, seen = list(values), set()
        while waiting:
            value = waiting.pop()
            if value in seen:
                continue
            seen.add(value)
            if isinstance(value, Table):
                value.gap = value.gap or here
                waiting += [member for member in value.values.values() if not isinstance(member, Function)]
            elif isinstance(value, Method):
                waiting.append(value.owner)
            elif isinstance(value, Scope) or (isinstance(value, Object) and value.is_instance):
                waiting.append(value.names)
            elif isinstance(value, Foreign) and value.fields:
                value.fields.values.update(dict.fromkeys(FIELDS[value.name.rpartition(".")[2]], here))
            elif isinstance(value, Function) and value.tree not in self.active:
                self.call_perhaps(value, here)
        return result

    def call_perhaps(self, function: Function, doubt: Unknown) -> None:
        if len(self.active) <= MAX_DEPTH:
            before, self.doubts = self.doubts, (*self.doubts, doubt)
            self.follow(function, list(function.bound), Table(self.doubts, gap=doubt))
            self.doubts = before

    def set_attribute(self, owner: Any, name: Any, value: Any) -> None:
        if isinstance(owner, (Scope, Object)):
            owner.names.put(name, value, self.doubts)
        elif isinstance(owner, Foreign) and owner.fields and isinstance(name, str):
            owner.fields.values.setdefault(name, None)
            owner.fields.doubts.setdefault(name, owner.fields.born)
            owner.fields.put(name, value, self.doubts)
        elif name == "NODE_CLASS_MAPPINGS":
            self.unseen = self.unseen or self.unknown()
        else:
            self.lose_sight([held for held in (owner, value) if isinstance(held, (Table, Foreign))])

    def call(self, callee: Any, values: list[Any], named: Table | None = None) -> Any:
        named = named or Table(self.doubts)
        if isinstance(callee, Function):
            return self.follow(callee, [*callee.bound, *values], named)
        if isinstance(callee, Method) and isinstance(callee.owner, Table):
            return self.call_on_table(callee.owner, callee.name, values, named)
        if isinstance(callee, Method) and callee.name in STRING_METHODS:
            return self.call_on_string(callee, values)
        if isinstance(callee, Object) and not callee.is_instance:
            instance = Object(Table(self.doubts), [callee], is_instance=True)
            if callee.holder("__init__"):
                self.call(self.attribute(instance, "__init__"), values, named)
            else:
                self.lose_sight([*values, *named.values.values()])
            return instance
        return self.lose_sight([*values, *named.values.values()], callee)

    def parameters(self, function: Function, values: list[Any], named: Table) -> Table:
        spec, names, rest = function.tree.args, Table(self.doubts), Table(self.doubts, gap=named.gap)
        ordered = [parameter.arg for parameter in spec.posonlyargs + spec.args]
        by_name = [parameter.arg for parameter in spec.kwonlyargs]
        defaults = dict(zip(reversed(ordered), reversed(spec.defaults), strict=False))
        defaults.update({n: tree for n, tree in zip(by_name, spec.kw_defaults, strict=True) if tree})
        given = dict(zip(ordered, values, strict=False)) | named.values
        for name in ordered + by_name:
            if name not in given:
                has_default = name in defaults and not named.gap
                given[name] = self.visit(defaults[name], function.scope) if has_default else self.unknown()
        for name, value in given.items():
            (names if name in ordered + by_name else rest).put(name, value, self.doubts)
        if spec.vararg:
            names.put(spec.vararg.arg, self.sequence(values[len(ordered) :]), self.doubts)
        if spec.kwarg:
            names.put(spec.kwarg.arg, rest, self.doubts)
        return names

    def follow(self, function: Function, values: list[Any], named: Table) -> Any:
        tree, before = function.tree, (self.doubts, self.file, self.line)
        if tree in self.active or len(self.active) > MAX_DEPTH:
            return self.lose_sight([*values, *named.values.values()])
        scope = Scope(self.parameters(function, values, named), function.scope.file, function.scope)
        self.active.append(tree)
        try:
            if isinstance(tree, ast.Lambda):
                return self.visit(tree.body, scope)
            self.block(tree.body, scope)
            scope.results.append(None)
        except Jump:
            pass
        finally:
            self.active.pop()
            self.doubts, self.file, self.line = before
        agreed = scope.results and all(result == scope.results[0] for result in scope.results)
        return scope.results[0] if agreed else self.unknown()

    def call_on_string(self, method: Method, values: list[Any]) -> Any:
        has_fancy_field = method.name == "format" and re.search(r"\{\d*[^\d}]", str(method.owner))
        if has_fancy_field or not all(isinstance(value, PLAIN) for value in values):
            return self.unknown(*values)
        try:
            result = getattr(method.owner, method.name)(*values)
        except (TypeError, ValueError, LookupError):
            return self.unknown()
        return result if len(str(result)) < MAX_TEXT else self.unknown()

    def view(self, table: Table, name: str) -> Table:
        members = Table(self.doubts, is_list=True, gap=table.gap)
        for key, value in table.values.items():
            member = key if name == "keys" else value if name == "values" else self.sequence((key, value))
            members.add(member, self.doubts + table.doubts_of(key))
        return members

    def copy(self, is_list: bool, *sources: Any) -> Table:
        table = Table(self.doubts, is_list)
        for source in sources:
            table.merge(source, self.doubts, self.unknown(source))
        return table

    def remove(self, table: Table, key: Any) -> Any:
        if table.is_list or isinstance(key, Unknown):
            table.spoil(self.unknown())
        elif key in table.values and self.doubts != table.born:
            table.doubts[key] += (self.unknown(),)
        elif key in table.values:
            return table.values.pop(key)
        return self.unknown()

    def call_on_table(self, table: Table, name: str, values: list[Any], named: Table) -> Any:
        first, second = [*values, None, None][:2]
        if name in ("keys", "values", "items"):
            return self.view(table, name)
        if name == "copy":
            return self.copy(table.is_list, table)
        if name == "pop":
            return self.remove(table, first)
        if name == "setdefault" and first not in table.values:
            table.put(first, second, self.doubts)
        if name in ("get", "setdefault"):
            unsure = table.gap or isinstance(first, Unknown) or table.doubts.get(first, ())[len(table.born) :]
            return self.unknown(first) if unsure else table.values.get(first, second)
        if name in ("append", "add"):
            table.add(first, self.doubts)
        elif name in ("update", "extend"):
            for source in [*values, named]:
                table.merge(source, self.doubts, self.unknown(source))
        elif name not in HARMLESS_METHODS:
            table.spoil(self.unknown())
        return self.unknown()

    def look_up(self, name: str, owner: Any, values: list[Any]) -> Any:
        """getattr and hasattr."""
        key = values[0] if values else None
        if not isinstance(key, str) or not isinstance(owner, (Scope, Object)):
            return self.unknown(owner, key)
        holder = owner if isinstance(owner, Scope) else owner.holder(key)
        if holder and key in holder.names.values:
            return name == "hasattr" or self.attribute(owner, key)
        if owner.names.gap or getattr(owner, "bases", None):
            return self.unknown()
        return name != "hasattr" and [*values, None][1]

    def call_foreign(self, callee: Foreign, values: list[Any], named: Table, scope: Scope) -> Any:
        name, first = callee.name.rpartition(".")[2], values[0] if values else None
        if name in ("dict", "OrderedDict"):
            return self.copy(False, *values, named)
        if callee.name in ("list", "tuple", "set", "sorted", "reversed"):
            return self.copy(True, *values)
        if callee.name in ("copy.copy", "copy.deepcopy") and isinstance(first, Table):
            return self.copy(first.is_list, first)
        if callee.name in ("getattr", "hasattr"):
            return self.look_up(name, first, values[1:])
        is_copy = callee.name in ("copy.copy", "dataclasses.replace")
        if is_copy and isinstance(first, Foreign) and first.fields:
            return Foreign(self.file, self.line, first.name, self.copy(False, first.fields, named))
        if callee.name == "setattr" and len(values) == 3:
            self.set_attribute(*values)
            return None
        if callee.name == "globals":
            return scope.module().names
        if callee.name in ("locals", "vars") and not values:
            return scope.names
        if name == "import_module" and isinstance(first, str):
            package = [*values, named.values.get("package")][1]
            if not first.startswith("."):
                return self.module(first, 0, scope)
            if isinstance(package, str):
                return self.module(package + first, 0, scope)
        if name in LOADERS or "NODE_CLASS_MAPPINGS.update" in callee.name:
            self.unseen = self.unseen or self.unknown()
            return self.unknown()
        if not only_reads(callee.name):
            self.lose_sight([*values, *named.values.values()])
        for field, value in zip(FIELDS.get(name, ()), values, strict=False):
            named.put(field, value, self.doubts)
        return Foreign(self.file, self.line, callee.name, named)
