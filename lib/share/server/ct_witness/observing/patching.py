"""The functions, classes and methods of ComfyUI that packs replace. It compares, and hooks nothing."""

import glob
import itertools
import operator
import os
import sys
from collections.abc import Iterator
from dataclasses import dataclass
from types import CodeType, ModuleType
from typing import Any

from . import facts, origins
from .origins import Place, is_a, namespace

ABSENT = object()
PATCHED: list[tuple[str, Place]] = []


@dataclass
class Holder:
    """A module, class or object of core, and what it held at the last look."""

    label: str
    owner: Any
    module: Any
    held: dict[str, Any] | None = None

    def inherited(self, name: str) -> Any:
        if self.owner is self.module:
            return ABSENT
        bases = self.owner.__mro__[1:] if is_a(self.owner, type) else type(self.owner).__mro__
        return next((namespace(base)[name] for base in bases if name in namespace(base)), ABSENT)

    def is_unchanged(self) -> bool:
        now, held = namespace(self.owner), self.held
        return (
            held is not None and len(now) == len(held) and all(map(operator.is_, now.values(), held.values()))
        )

    def replaced(self, now: dict[str, Any], held: dict[str, Any]) -> Iterator[str]:
        for name in {**held, **now}:
            old, new = (each[name] if name in each else self.inherited(name) for each in (held, now))
            is_setting = name.isupper() and not is_a(old, type)  # such as PROGRESS_BAR_HOOK
            differs = origins.unbound(old) is not origins.unbound(new)
            if differs and origins.is_code(old) and not is_setting and not is_a(new, ModuleType):
                yield name

    def was_defined(self, name: str) -> bool:
        """For what we did not see before the pack did: whether the source has that name."""
        if origins.is_code(self.inherited(name)):
            return True
        loader = namespace(self.module).get("__loader__")
        if not loader or not (self.owner is self.module or is_a(self.owner, type)):
            return False
        bodies = [loader.get_code(loader.name)]
        if self.owner is not self.module:
            bodies = [body for body in blocks(bodies[0]) if body.co_name == self.owner.__name__]
        if name.isupper():
            return any(block.co_name == name for body in bodies for block in blocks(body))
        return any(name in body.co_names for body in bodies)


def blocks(code: CodeType) -> list[CodeType]:
    return [constant for constant in code.co_consts if isinstance(constant, CodeType)]


def locate(pack: str, name: str, value: Any) -> Place:
    """Where the pack set it, else where it defined it. Code that is only another pack's is that pack's."""
    places = list(origins.definitions(value))
    own = next((place for place in places if place.pack == pack), None)
    if own:
        nearby = origins.assignment(pack, name, own.file)
        return nearby or origins.assignment(pack, name, None) or own
    return origins.assignment(pack, name, None) or (places[0] if places else Place(pack))


class Core:
    def __init__(self, nodes: Any, server: Any) -> None:
        self.root = os.path.dirname(origins.module_file(nodes)) + os.sep
        self.modules_seen: set[str] = set()
        # A module that is imported after a patch may copy it, by "from ... import".
        self.reported: dict[tuple[str, int], Any] = {}
        self.holders: dict[int, Holder] = {}
        for label, owner in (("", server), (".prompt_queue", getattr(server, "prompt_queue", None))):
            if owner is not None:
                module = sys.modules[type(owner).__module__]
                self.holders[id(owner)] = Holder(f"server.PromptServer.instance{label}", owner, module)

    def discover(self) -> None:
        for name in itertools.filterfalse(self.modules_seen.__contains__, list(sys.modules)):
            module: Any = sys.modules.get(name)
            file = origins.module_file(module)
            self.modules_seen.add(name)
            if not file.startswith(self.root) or file.startswith(origins.PACKS) or "site-packages" in file:
                continue
            label = os.path.splitext(file.removeprefix(self.root))[0].replace(os.sep, ".")
            label = label.removesuffix(".__init__")
            self.holders.setdefault(id(module), Holder(label, module, module))
            for value in list(namespace(module).values()):
                if is_a(value, type) and namespace(value).get("__module__") == module.__name__:
                    self.holders.setdefault(id(value), Holder(f"{label}.{value.__name__}", value, module))

    def patches(self, pack: str | None, search_new: bool) -> Iterator[tuple[str, Place]]:
        self.discover()
        for holder in itertools.filterfalse(Holder.is_unchanged, self.holders.values()):
            held, now = holder.held, namespace(holder.owner).copy()
            holder.held = now
            if held is not None and pack:
                for name in holder.replaced(now, held):
                    self.reported[name, id(now.get(name))] = now.get(name)
                    yield f"{holder.label}.{name}", locate(pack, name, now.get(name))
            elif search_new:
                for name, value in now.items():
                    place = next((p for p in origins.definitions(value) if p.pack != origins.OWN_PACK), None)
                    if place and (name, id(value)) not in self.reported and holder.was_defined(name):
                        self.reported[name, id(value)] = value
                        yield f"{holder.label}.{name}", locate(place.pack, name, value)

    def look(self, pack: str | None) -> None:
        """Record what importing this pack has replaced; with None, what prestartup scripts have."""
        scripts = glob.glob(glob.escape(origins.PACKS) + "*/prestartup_script.py")
        try:
            for target, place in self.patches(pack, search_new=bool(pack) or len(scripts) > 1):
                PATCHED.append((target, place))
                during = "import" if pack else "prestartup"
                facts.record("boot", "patched", target=target, during=during, **place._asdict())
        except Exception as error:  # packs leave odd things in modules, and the boot must go on
            facts.record("boot", "patches_unseen", **facts.describe(error))
