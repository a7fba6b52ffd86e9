"""An outline, and the text that it is kept as. ct-outline(1) has the format."""

import base64
import json
import math
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

SUFFIX = ".outline"
VERSION = 1
MOST_LINES = 200_000
DEEPEST = 32
CONTAINERS: dict[str, type] = {"dict": dict, "list": list, "tuple": tuple}
PLAIN = (str, int, float, type(None))
# The bytes of one value, and safetensors' name.
DTYPES = {
    "float64": (8, "F64"),
    "float32": (4, "F32"),
    "float16": (2, "F16"),
    "bfloat16": (2, "BF16"),
    "float8_e4m3fn": (1, "F8_E4M3"),
    "float8_e5m2": (1, "F8_E5M2"),
    "float8_e8m0fnu": (1, "F8_E8M0"),
    "complex64": (8, "C64"),
    "complex128": (16, "C128"),
    "bool": (1, "BOOL"),
    **{f"int{bits}": (bits // 8, f"I{bits}") for bits in (8, 16, 32, 64)},
    **{f"uint{bits}": (bits // 8, f"U{bits}") for bits in (8, 16, 32, 64)},
}


class Refused(Exception):
    """Its words follow the file's name."""


@dataclass
class Tensor:
    dtype: str
    shape: list[int]
    data: bytes | None = None  # only of those that hold settings

    def __post_init__(self) -> None:
        if not all(type(side) is int and 0 <= side < 2**40 for side in self.shape):
            raise ValueError("a shape is not a list of lengths")

    def size(self) -> int:
        return math.prod(self.shape) * DTYPES[self.dtype][0]


@dataclass
class Opaque:
    """What only a pickle's code could rebuild."""

    kind: str  # "argparse Namespace"


@dataclass
class Outline:
    format: str  # safetensors, torch or gguf
    content: Any
    metadata: Any = None


def walk(value: Any, path: tuple[Any, ...] = ()) -> Iterator[tuple[tuple[Any, ...], Any]]:
    """Each container comes before its members."""
    if len(path) > DEEPEST:
        raise Refused(f"is nested more than {DEEPEST} deep")
    yield path, value
    if isinstance(value, (dict, list, tuple)):
        for key, member in value.items() if isinstance(value, dict) else enumerate(value):
            yield from walk(member, (*path, key if isinstance(key, PLAIN) else type(key).__name__))


def entries(outline: Outline) -> list[tuple[tuple[Any, ...], Any]]:
    """A small pickle can name one list a great many times."""
    found = []
    for entry in walk(outline.content):
        found.append(entry)
        if len(found) > MOST_LINES:
            raise Refused(f"has more than {MOST_LINES} entries")
    return found


def describe(value: Any) -> list[Any]:
    if isinstance(value, Tensor):
        data = [] if value.data is None else [base64.b64encode(value.data).decode()]
        return [value.dtype, value.shape, *data]
    if isinstance(value, PLAIN):
        return ["value", value]
    container = [name for name, kind in CONTAINERS.items() if isinstance(value, kind)]
    return container or ["object", getattr(value, "kind", f"builtins {type(value).__name__}")]


def to_text(outline: Outline) -> str:
    head = {"outline": VERSION, "format": outline.format, "metadata": outline.metadata}
    lines = [head, *([path, *describe(value)] for path, value in entries(outline))]
    return "".join(json.dumps(line) + "\n" for line in lines)


def member_of(kind: str, detail: Any = None, data: str | None = None) -> Any:
    if kind in CONTAINERS:
        return {} if kind == "dict" else []
    if kind in ("value", "object"):
        return detail if kind == "value" else Opaque(detail)
    return Tensor(kind, detail, None if data is None else base64.b64decode(data))


def from_text(text: str) -> Outline:
    top: dict[Any, Any] = {}
    containers: dict[tuple[Any, ...], Any] = {(): top}
    tuples, number = [], 1
    try:
        first, *lines = text.split("\n")
        head = json.loads(first)
        if head["outline"] != VERSION:
            raise Refused(f"has format {head['outline']}, and this ct reads {VERSION}")
        for number, line in enumerate(lines, 2):  # noqa: B007
            if not line.strip():
                continue
            keys, *description = json.loads(line)
            path = ("content", *keys)
            parent, containers[path] = containers[path[:-1]], member_of(*description)
            if isinstance(parent, list):
                parent.append(None)
            parent[path[-1]] = containers[path]
            tuples += [path] if description == ["tuple"] else []
        for path in reversed(tuples):
            containers[path[:-1]][path[-1]] = tuple(containers[path])
        return Outline(head["format"], top["content"], head["metadata"])
    except (ValueError, TypeError, LookupError, RecursionError):
        raise Refused(f"is damaged at line {number}") from None


def load(path: Path) -> Outline:
    return from_text(path.read_text("utf-8-sig", "replace"))
