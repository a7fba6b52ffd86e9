"""The two questions of ct-api: which files to check, and then what holds of them."""

import ast
import functools
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from ..observing import origins
from . import conventions, replacements, suspects
from .calls import ComfyUI
from .reach import Module, Reach

Fact = dict[str, Any]
# What lies within these runs whenever they do.
STRAIGHT = (
    ast.With,
    ast.withitem,
    ast.Assign,
    ast.AnnAssign,
    ast.AugAssign,
    ast.Expr,
    ast.Return,
    ast.Import,
)
STRAIGHT += (
    ast.ImportFrom,
    ast.Call,
    ast.keyword,
    ast.Attribute,
    ast.Subscript,
    ast.Tuple,
    ast.List,
    ast.Dict,
)  # type: ignore[assignment]
STRAIGHT += (ast.BinOp, ast.UnaryOp, ast.Starred, ast.JoinedStr, ast.FormattedValue, ast.Await)  # type: ignore[assignment]


def nodes_of(pack: str) -> dict[str, Any]:
    mapping = sys.modules["nodes"].NODE_CLASS_MAPPINGS.items()
    return {
        name: each
        for name, each in mapping
        if getattr(each, "RELATIVE_PYTHON_MODULE", "") == f"custom_nodes.{pack}" and isinstance(each, type)
    }


@functools.lru_cache(maxsize=1)
def reach_of(pack: str) -> Reach:
    loaded = (Path(file) for each in list(sys.modules.values()) if (file := origins.module_file(each)))
    return Reach(Path(origins.PACKS, pack), loaded, nodes_of(pack).values())


def files(pack: str) -> Fact:
    reach_of.cache_clear()
    return {"files": sorted(str(path.relative_to(reach_of(pack).folder)) for path in reach_of(pack).modules)}


def always_runs(module: Module, node: Any, function: Any) -> bool:
    """Whenever the function does not raise before it."""
    for holder in module.source.ancestors(node):
        if holder is function:
            exits = (each for each in ast.walk(function) if isinstance(each, ast.Return))
            return all((each.end_lineno or 0) >= node.lineno for each in exits)
        if not isinstance(holder, STRAIGHT):
            break
    return False


def of_suspects(reach: Reach, nodes: dict[str, Any], given: list[Fact]) -> Iterator[Fact]:
    works = {name: work[1] for name, node in nodes.items() if (work := conventions.work_of(reach, node))}
    for suspect in given:
        module = reach.modules.get(reach.folder / suspect["file"])
        for node, fact in suspects.confirm(reach, module, suspect) if module else ():
            met_by = (name for name in works if module and node and always_runs(module, node, works[name]))
            yield {
                "file": suspect["file"],
                "begin": suspect["begin"],
                "line": suspect["begin"][0],
                **fact,
                "node": next(met_by, None),
            }


def all_facts(pack: str, given: list[Fact]) -> Iterator[Fact]:
    reach, nodes, comfyui = reach_of(pack), nodes_of(pack), ComfyUI()
    texts = conventions.texts_of(reach)
    yield from of_suspects(reach, nodes, given)
    for fact in (*replacements.at_import(comfyui, pack), *replacements.overrides(comfyui, pack)):
        yield {"kind": "replacement", **fact}
    for path, module in reach.modules.items():
        yield from (
            {"kind": "replacement", "path": path, **each} for each in replacements.in_nodes(comfyui, module)
        )
    for name, node in nodes.items():
        yield from (
            {"kind": "comparison", "node": name, **each}
            for each in conventions.comparisons(reach, node, texts)
        )
        yield from ({"kind": "input", "node": name, **each} for each in conventions.inputs(reach, node))
    yield from ({"kind": "unmapped", **each} for each in conventions.unmapped(reach, texts))


def examine(pack: str, suspects: list[Fact]) -> Fact:
    facts = list(all_facts(pack, suspects))
    for fact in (each for each in facts if "path" in each):
        fact["file"] = str(fact.pop("path").relative_to(reach_of(pack).folder))
    reach_of.cache_clear()
    return {"facts": facts}
