"""Where the lines that ran name an input, and what they compare it with. Both go by the input's name."""

import ast
import functools
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

from .tracer import Lines

TEXT_TESTS = ("startswith", "endswith")
CONVERSIONS = ("lower", "upper", "strip", "int", "float", "str", "abs")
LONGEST_TEXT = 60
WORK = (ast.Assign, ast.AugAssign, ast.Return)


class Source(NamedTuple):
    mentions: dict[str, set[int]]
    comparisons: dict[str, list[tuple[int, Any]]]
    functions: list[set[int]]  # the lines on which each does its work


def name_in(node: ast.AST) -> str | None:
    """Of a variable, an attribute or a key, also under a conversion."""
    if isinstance(node, ast.Call) and name_in(node.func) in CONVERSIONS:
        return name_in(node.args[0] if node.args else getattr(node.func, "value", node.func))
    if isinstance(node, ast.Subscript):
        return getattr(node.slice, "value", None) if isinstance(node.slice, ast.Constant) else None
    return node.id if isinstance(node, ast.Name) else getattr(node, "attr", None)


def constants_in(node: ast.AST) -> list[Any]:
    try:
        value = ast.literal_eval(node)
    except (ValueError, TypeError):
        return []
    values = sorted(value, key=repr) if isinstance(value, (tuple, list, set)) else [value]
    return [each for each in values if type(each) in (int, float, str) and len(str(each)) <= LONGEST_TEXT]


def on_both_sides(value: Any) -> list[Any]:
    if isinstance(value, str):
        return [value]
    step = 1 if isinstance(value, int) else max(abs(value) / 2, 0.5)
    return [value, value + step, value - step]


def comparisons_in(node: ast.AST) -> Iterator[tuple[ast.AST, list[Any]]]:
    if isinstance(node, ast.Compare):
        sides = [node.left, *node.comparators]
        for operator, left, right in zip(node.ops, sides, sides[1:], strict=False):
            is_order = isinstance(operator, (ast.Lt, ast.LtE, ast.Gt, ast.GtE, ast.NotEq))
            for subject, other in ((left, right), (right, left)):
                values = constants_in(other)
                yield (
                    subject,
                    [near for each in values for near in on_both_sides(each)] if is_order else values,
                )
    elif isinstance(node, ast.Call) and node.args and getattr(node.func, "attr", None) in TEXT_TESTS:
        yield getattr(node.func, "value", node), constants_in(node.args[0])
    elif isinstance(node, (ast.If, ast.IfExp)):
        yield node.test, [0, 1]
    elif isinstance(node, ast.Match):
        patterns = (each for case in node.cases for each in ast.walk(case.pattern))
        yield (
            node.subject,
            [c for p in patterns if isinstance(p, ast.MatchValue) for c in constants_in(p.value)],
        )


@functools.cache
def read(path: str) -> Source:
    source = Source(defaultdict(set), defaultdict(list), [])
    for node in ast.walk(ast.parse(Path(path).read_bytes())):
        if isinstance(node, (ast.Name, ast.Attribute)) and isinstance(node.ctx, ast.Load):
            source.mentions[str(name_in(node))].add(node.lineno)
        elif isinstance(node, ast.Constant) and isinstance(node.value, str):
            source.mentions[node.value].add(node.lineno)
        elif isinstance(node, ast.AugAssign):
            source.mentions[str(name_in(node.target))].add(node.lineno)
        elif isinstance(node, ast.FunctionDef):
            source.functions.append({each.lineno for each in ast.walk(node) if isinstance(each, WORK)})
        for subject, values in comparisons_in(node):
            source.comparisons[str(name_in(subject))] += [(getattr(subject, "lineno", 0), v) for v in values]
    return source


def of_inputs(pack: str, ran: Lines, names: set[str], parameters: set[str]) -> dict[str, Any]:
    """A parameter that no line names has no places. Of another input, nothing is known then."""
    sources = {file: read(pack + file) for file in sorted(ran)}
    uses = {}
    for name in sorted(names | {"locals"}):
        word = name.rpartition(".")[2]
        places = [
            f"{f}:{n}" for f, s in sources.items() for n in sorted(s.mentions.get(word, set()) & ran[f])
        ]
        values = [v for f, s in sources.items() for n, v in s.comparisons.get(word, ()) if n in ran[f]]
        if places or name in parameters:
            uses[name] = {"places": places, "values": list(dict.fromkeys(values))}
    return {name: use for name, use in uses.items() if use["places"]} if uses.pop("locals", None) else uses


def missed(pack: str, ran: Lines) -> dict[str, list[int]]:
    """The work that was left undone in the functions which did some."""
    entered = {file: [lines for lines in read(pack + file).functions if lines & ran[file]] for file in ran}
    return {file: sorted(set[int]().union(*entered[file]) - ran[file]) for file in sorted(ran)}
