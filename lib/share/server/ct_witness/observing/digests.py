"""A digest of the code behind each node, so that --watch can try first those that an edit touches.

It only sets an order, so the source is cut at its margin and not parsed, which would take ten times as long.
"""

import functools
import hashlib
import re
import sys
from pathlib import Path
from types import ModuleType
from typing import Any

CLASS = re.compile(rb"^class (\w+).*\n(?:(?:[\s#)].*)?\n)*", re.MULTILINE)


def digest(*parts: bytes) -> bytes:
    return hashlib.sha256(b"\0".join(parts)).digest()


class Sources:
    def __init__(self, pack: str, nodes: dict[str, Any]) -> None:
        self.pack = Path(pack)
        self.node_classes = {getattr(node, "__name__", "").encode() for node in nodes.values()}
        self.text = functools.cache(self.read)
        self.parts = functools.cache(self.split)

    def read(self, module: str) -> bytes:
        """Nothing for a module that is not the pack's."""
        file = vars(sys.modules[module]).get("__file__") if module in sys.modules else None
        return Path(file).read_bytes() + b"\n" if file and Path(file).is_relative_to(self.pack) else b""

    def split(self, module: str) -> tuple[dict[bytes, bytes], bytes]:
        """Each node's class, and a digest of the rest and of the pack's files that it imports."""
        text = self.text(module)
        if not text:
            return {}, b""
        classes = {found[1]: found[0] for found in CLASS.finditer(text) if found[1] in self.node_classes}
        rest = CLASS.sub(lambda found: b"" if found[1] in classes else found[0], text)
        imported = {
            value.__name__ if isinstance(value, ModuleType) else str(getattr(value, "__module__", ""))
            for value in vars(sys.modules[module]).values()
        }
        return classes, digest(rest, *map(self.text, sorted(imported - {module})))

    def of_node(self, node: Any) -> str:
        parts = []
        for ancestor in getattr(node, "__mro__", ()):
            classes, shared = self.parts(ancestor.__module__)
            parts += [classes.get(ancestor.__name__.encode(), b""), shared]
        return digest(*parts).hex()


def of_nodes(pack: str, names: list[str]) -> dict[str, str]:
    known = sys.modules["nodes"].NODE_CLASS_MAPPINGS
    nodes = {name: known[name] for name in names if name in known}
    sources = Sources(pack, nodes)
    return {name: sources.of_node(node) for name, node in nodes.items()}
