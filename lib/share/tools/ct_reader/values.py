"""What a name can stand for. Strings, numbers and None stand for themselves."""

from __future__ import annotations

import ast
from dataclasses import dataclass, field
from typing import Any

# The parameters of ComfyUI's classes that we read, in their order.
FIELDS = {"Schema": ("node_id", "display_name", "category", "inputs"), "Input": ("id",)}


@dataclass(eq=False)
class Unknown:
    """A value that only running would tell, and the place that computes it."""

    file: str
    line: int


@dataclass(eq=False)
class Foreign(Unknown):
    """A name from outside the pack, or with arguments, the result of calling one."""

    name: str
    arguments: Table | None = None

    @property
    def fields(self) -> Table | None:
        """The attributes of a V3 node's schema or of one of its inputs, which are their arguments."""
        return self.arguments if self.name.rpartition(".")[2] in FIELDS else None


# The undecided conditions under which something happens, outermost first.
Doubts = tuple[Unknown, ...]


def implied(doubts: Doubts, by: Doubts) -> bool:
    return all(doubt in by for doubt in doubts)


@dataclass(eq=False)
class Table:
    """A dict, a namespace or, with is_list, a sequence under keys that mean nothing."""

    born: Doubts
    is_list: bool = False
    values: dict[Any, Any] = field(default_factory=dict)
    doubts: dict[Any, Doubts] = field(default_factory=dict)
    gap: Unknown | None = None  # the source of further members

    def put(self, key: Any, value: Any, doubts: Doubts) -> None:
        if isinstance(key, Unknown):
            self.gap = self.gap or key
            return
        if key in self.values and not implied(doubts, self.born + self.doubts[key]):
            value = value if value == self.values[key] else doubts[-1]
            doubts = self.doubts[key]
        self.values[key], self.doubts[key] = value, doubts

    def add(self, value: Any, doubts: Doubts) -> None:
        self.put(object(), value, doubts)

    def doubts_of(self, key: Any) -> Doubts:
        return tuple(doubt for doubt in self.doubts[key] if doubt not in self.born)

    def merge(self, other: Any, doubts: Doubts, otherwise: Unknown) -> None:
        if not isinstance(other, Table):
            self.gap = self.gap or otherwise
            return
        self.gap = self.gap or other.gap
        for key, value in list(other.values.items()):
            both = doubts + other.doubts_of(key)
            if self.is_list:
                self.add(value if other.is_list else key, both)
            elif not other.is_list:
                self.put(key, value, both)
            elif len(pair := exactly(value) or []) == 2:
                self.put(pair[0], pair[1], both)
            else:
                self.gap = self.gap or otherwise

    def spoil(self, cause: Unknown) -> None:
        """Anything may have been added or removed."""
        self.gap = self.gap or cause
        self.doubts = {key: (*doubts, cause) for key, doubts in self.doubts.items()}


def exactly(value: Any) -> list[Any] | None:
    """What iterating gives, if that is certain."""
    if not isinstance(value, Table) or value.gap or any(map(value.doubts_of, value.values)):
        return None
    return list(value.values.values() if value.is_list else value.values)


@dataclass(eq=False)
class Scope:
    """The names of a module, of a class body or of a call."""

    names: Table
    file: str
    outer: Scope | None = None
    global_names: set[str] = field(default_factory=set)
    results: list[Any] = field(default_factory=list)

    def module(self) -> Scope:
        return self.outer.module() if self.outer else self


@dataclass(eq=False)
class Function:
    tree: ast.FunctionDef | ast.AsyncFunctionDef | ast.Lambda
    scope: Scope
    bound: tuple[Any, ...] = ()

    def is_marked(self, decorator: str) -> bool:
        return any(getattr(d, "id", None) == decorator for d in getattr(self.tree, "decorator_list", []))


@dataclass(eq=False)
class Object:
    """A class, or an instance, whose one base is its class."""

    names: Table
    bases: list[Any]
    is_instance: bool = False

    def holder(self, name: str) -> Object | None:
        if name in self.names.values:
            return self
        holders = (base.holder(name) for base in self.bases if isinstance(base, Object))
        return next(filter(None, holders), None)


@dataclass(eq=False)
class Method:
    """A method of a string or a Table."""

    owner: str | Table
    name: str
