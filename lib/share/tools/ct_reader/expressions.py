"""The value of an expression."""

import ast
import operator
from collections.abc import Callable, Iterable
from dataclasses import replace
from typing import Any

from .values import Doubts, Foreign, Function, Method, Object, Scope, Table, Unknown, exactly

MAX_STEPS = 2_000_000
MAX_TEXT = 10_000
PLAIN = (str, int, float, type(None))
COMPARISONS = {ast.Eq: operator.eq, ast.Is: operator.eq, ast.NotEq: operator.ne, ast.IsNot: operator.ne}


class TooLong(Exception):
    pass


def truth(value: Any) -> bool | None:
    if isinstance(value, Table):
        members = exactly(value)
        return None if members is None else bool(members)
    return None if isinstance(value, Unknown) else bool(value)


class Expressions:
    def __init__(self) -> None:
        self.doubts: Doubts = ()
        self.file, self.line, self.steps = "__init__.py", 0, 0

    def unknown(self, *causes: Any) -> Unknown:
        """Placed at the first cause that was itself computed, else here."""
        cause = next((c for c in causes if type(c) is Unknown), self)
        return Unknown(cause.file, cause.line)

    def sequence(self, members: Iterable[Any] = ()) -> Table:
        table = Table(self.doubts, is_list=True)
        for member in members:
            table.add(member, self.doubts)
        return table

    def visit(self, tree: Any, scope: Scope) -> Any:
        self.file, self.line, self.steps = scope.file, tree.lineno, self.steps + 1
        if self.steps > MAX_STEPS:
            raise TooLong
        handler = getattr(self, f"on_{type(tree).__name__}", None)
        return handler(tree, scope) if handler else self.unknown()

    def each(self, members: Any, action: Callable[[Any], None]) -> None:
        """For each member under its doubts, and once more for those that are not known."""
        table = self.sequence()
        table.merge(members, self.doubts, self.unknown(members))
        turns = [(value, table.doubts_of(key)) for key, value in table.values.items()]
        for value, doubts in turns + ([(table.gap, (self.unknown(table.gap),))] if table.gap else []):
            self.doubts += doubts
            action(value)
            self.doubts = tuple(doubt for doubt in self.doubts if doubt not in doubts)

    def assign(self, target: ast.expr, value: Any, scope: Scope) -> None:
        raise NotImplementedError

    def module(self, name: str, level: int, scope: Scope) -> Any:
        raise NotImplementedError

    def attribute(self, owner: Any, name: str) -> Any:
        if isinstance(owner, Foreign) and not owner.arguments:
            return Foreign(self.file, self.line, f"{owner.name}.{name}")
        if isinstance(owner, Foreign) and owner.fields:
            return owner.fields if name == "__dict__" else owner.fields.values.get(name, self.unknown())
        if isinstance(owner, (str, Table)):
            return Method(owner, name)
        if isinstance(owner, Scope) and name in owner.names.values:
            return owner.names.values[name]
        if not isinstance(owner, Object) or not (holder := owner.holder(name)):
            return self.unknown(owner)
        value = holder.names.values[name]
        if isinstance(value, Function) and value.is_marked("classmethod"):
            return replace(value, bound=(owner.bases[0] if owner.is_instance else owner,))
        if isinstance(value, Function) and owner.is_instance and not holder.is_instance:
            return value if value.is_marked("staticmethod") else replace(value, bound=(owner,))
        return value

    def on_Constant(self, tree: ast.Constant, scope: Scope) -> Any:
        return tree.value if isinstance(tree.value, PLAIN) else self.unknown()

    def on_Name(self, tree: ast.Name, scope: Scope) -> Any:
        while tree.id not in scope.names.values:
            if not scope.outer:
                return Foreign(self.file, self.line, tree.id)
            scope = scope.outer
        return scope.names.values[tree.id]

    def on_Attribute(self, tree: ast.Attribute, scope: Scope) -> Any:
        return self.attribute(self.visit(tree.value, scope), tree.attr)

    def on_Await(self, tree: ast.Await, scope: Scope) -> Any:
        return self.visit(tree.value, scope)

    def on_NamedExpr(self, tree: ast.NamedExpr, scope: Scope) -> Any:
        value = self.visit(tree.value, scope)
        self.assign(tree.target, value, scope)
        return value

    def on_Lambda(self, tree: ast.Lambda, scope: Scope) -> Function:
        return Function(tree, scope)

    def listed(self, trees: list[ast.expr], scope: Scope) -> Table:
        table = self.sequence()
        for tree in trees:
            if isinstance(tree, ast.Starred):
                table.merge(self.visit(tree.value, scope), self.doubts, self.unknown())
            else:
                table.add(self.visit(tree, scope), self.doubts)
        return table

    def on_List(self, tree: ast.List, scope: Scope) -> Table:
        return self.listed(tree.elts, scope)

    on_Tuple = on_Set = on_List

    def on_Dict(self, tree: ast.Dict, scope: Scope) -> Table:
        table = Table(self.doubts)
        for key, value in zip(tree.keys, tree.values, strict=True):
            if key:
                table.put(self.visit(key, scope), self.visit(value, scope), self.doubts)
            else:
                table.merge(self.visit(value, scope), self.doubts, self.unknown())
        return table

    def on_ListComp(self, tree: Any, scope: Scope) -> Table:
        table = Table(self.doubts, is_list=not isinstance(tree, ast.DictComp))
        inner = Scope(Table(self.doubts), scope.file, scope)

        def turn(clauses: list[ast.comprehension], member: Any) -> None:
            inner.names.born = before = self.doubts
            self.assign(clauses[0].target, member, inner)
            tests = [truth(self.visit(test, inner)) for test in clauses[0].ifs]
            if False in tests:
                return
            self.doubts += (self.unknown(),) if None in tests else ()
            if clauses[1:]:
                self.each(self.visit(clauses[1].iter, inner), lambda m: turn(clauses[1:], m))
            elif table.is_list:
                table.add(self.visit(tree.elt, inner), self.doubts)
            else:
                table.put(self.visit(tree.key, inner), self.visit(tree.value, inner), self.doubts)
            self.doubts = before

        self.each(self.visit(tree.generators[0].iter, scope), lambda m: turn(tree.generators, m))
        return table

    on_SetComp = on_DictComp = on_GeneratorExp = on_ListComp

    def on_Subscript(self, tree: ast.Subscript, scope: Scope) -> Any:
        owner, key = self.visit(tree.value, scope), self.visit(tree.slice, scope)
        if isinstance(owner, Foreign) and owner.name == "sys.modules" and isinstance(key, str):
            return self.module(key, 0, scope)
        if isinstance(owner, Table) and key in owner.values:
            return owner.values[key]
        members = exactly(owner) if isinstance(owner, Table) and owner.is_list else None
        if members and isinstance(key, int) and -len(members) <= key < len(members):
            return members[key]
        return self.unknown(owner, key)

    def joined(self, parts: list[Any]) -> Any:
        known = all(isinstance(part, PLAIN) for part in parts)
        text = "".join(map(str, parts)) if known else None
        return text if text is not None and len(text) < MAX_TEXT else self.unknown(*parts)

    def on_JoinedStr(self, tree: ast.JoinedStr, scope: Scope) -> Any:
        return self.joined([self.visit(part, scope) for part in tree.values])

    def on_FormattedValue(self, tree: ast.FormattedValue, scope: Scope) -> Any:
        return self.unknown() if tree.format_spec or tree.conversion >= 0 else self.visit(tree.value, scope)

    def combine(self, left: Any, how: ast.operator, right: Any) -> Any:
        if isinstance(how, ast.Add) and isinstance(left, str):
            return self.joined([left, right])
        tables = [side for side in (left, right) if isinstance(side, Table)]
        if not tables or not isinstance(how, (ast.Add, ast.BitOr)):
            return self.unknown(left, right)
        table = Table(self.doubts, tables[0].is_list)
        for side in (left, right):
            table.merge(side, self.doubts, self.unknown(side))
        return table

    def on_BinOp(self, tree: ast.BinOp, scope: Scope) -> Any:
        return self.combine(self.visit(tree.left, scope), tree.op, self.visit(tree.right, scope))

    def on_UnaryOp(self, tree: ast.UnaryOp, scope: Scope) -> Any:
        holds = truth(self.visit(tree.operand, scope))
        return not holds if holds is not None and isinstance(tree.op, ast.Not) else self.unknown()

    def on_BoolOp(self, tree: ast.BoolOp, scope: Scope) -> Any:
        for operand in tree.values[:-1]:
            value = self.visit(operand, scope)
            if truth(value) is None:
                return self.unknown()
            if truth(value) == isinstance(tree.op, ast.Or):
                return value
        return self.visit(tree.values[-1], scope)

    def on_IfExp(self, tree: ast.IfExp, scope: Scope) -> Any:
        holds = truth(self.visit(tree.test, scope))
        return self.unknown() if holds is None else self.visit(tree.body if holds else tree.orelse, scope)

    def on_Compare(self, tree: ast.Compare, scope: Scope) -> Any:
        left, right = self.visit(tree.left, scope), self.visit(tree.comparators[0], scope)
        how = type(tree.ops[0])
        if len(tree.ops) > 1 or isinstance(left, Unknown) or isinstance(right, Unknown):
            return self.unknown()
        if how in COMPARISONS and (isinstance(left, PLAIN) or isinstance(right, PLAIN)):
            return COMPARISONS[how](left, right)
        members = exactly(right)
        if members is None or any(isinstance(member, Unknown) for member in members):
            return self.unknown()
        return (left in members) == (how is ast.In) if how in (ast.In, ast.NotIn) else self.unknown()
