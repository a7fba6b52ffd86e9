"""The code that runs whatever the version: all but what a try, a hasattr or a version check guards."""

import ast
import re
from collections.abc import Iterator

from .source import FUNCTIONS, Source, imports_of

CAUGHT = {"BaseException", "Exception", "ImportError", "ModuleNotFoundError", "AttributeError", "TypeError"}
CAUGHT |= {"NameError"}
PROBES = re.compile(
    r"hasattr|getattr|find_spec|signature|callable|dir|globals|locals|vars|__name__|__dict__|co_varnames"
    r"|TYPE_CHECKING|platform|.*version.*|(?!is_available$).*(available|installed)|_?(HAS|HAVE)_.*",
    re.IGNORECASE,
)
LEAVING = (ast.Return, ast.Raise, ast.Continue, ast.Break)
ANNOTATIONS = ("annotation", "returns")


def names_in(node: ast.AST) -> Iterator[str]:
    for each in ast.walk(node):
        if isinstance(each, (ast.Name, ast.Attribute)):
            yield each.id if isinstance(each, ast.Name) else each.attr


def catches_lack(node: ast.AST) -> bool:
    if isinstance(node, ast.With):
        return any("suppress" in names_in(item.context_expr) for item in node.items)
    return any(
        not each.type or CAUGHT.intersection(names_in(each.type)) for each in getattr(node, "handlers", ())
    )


class Guards:
    def __init__(self, source: Source) -> None:
        self.flags: set[str] = set()  # that tell how an import or a probe went
        for node in source.parents:
            if isinstance(node, ast.ExceptHandler) and source.parents[source.parents[node]] is source.tree:
                self.flags.update(self.bound_in(node))
            elif (
                isinstance(node, ast.Assign)
                and isinstance(node.value, (ast.Call, ast.Compare, ast.BoolOp))
                and isinstance(node.targets[0], ast.Name)
                and self.is_probe(node.value)
            ):
                self.flags.add(node.targets[0].id)

    @staticmethod
    def bound_in(handler: ast.AST) -> Iterator[str]:
        for node in ast.walk(handler):
            if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store):
                yield node.id
            yield from (name for name, _ in imports_of(node))

    def is_probe(self, test: ast.expr) -> bool:
        if isinstance(test, ast.Constant):
            return not test.value
        return any(name in self.flags or PROBES.fullmatch(name) for name in names_in(test))

    def parts(self, node: ast.AST) -> Iterator[ast.AST]:
        if catches_lack(node):
            yield from getattr(node, "finalbody", ())
        elif isinstance(node, ast.BoolOp):
            yield from (each for each in node.values[:1] if not self.is_probe(each))
            yield from () if self.is_probe(node) else node.values[1:]
        elif not (isinstance(node, (ast.If, ast.IfExp, ast.While)) and self.is_probe(node.test)):
            for field, value in ast.iter_fields(node):
                yield from () if field in ANNOTATIONS else self.until_guard(value)

    def until_guard(self, value: object) -> Iterator[ast.AST]:
        """A check that leaves guards the rest of its block."""
        for each in value if isinstance(value, list) else [value]:
            if not isinstance(each, ast.AST):
                continue
            yield each
            leaves = isinstance(each, ast.If) and isinstance(each.body[-1], LEAVING)
            if (leaves or isinstance(each, ast.Assert)) and self.is_probe(each.test):  # type: ignore[attr-defined]
                return

    def unguarded(self, unit: ast.AST) -> Iterator[ast.AST]:
        """Of a module or class, without its functions and classes; of a function, with them."""
        due = [unit]
        while due:
            yield (node := due.pop())
            for part in self.parts(node):
                is_apart = isinstance(part, (*FUNCTIONS, ast.ClassDef)) and not isinstance(unit, FUNCTIONS)
                due.extend(() if is_apart else [part])
