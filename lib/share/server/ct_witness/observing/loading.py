"""What each pack declared when it was imported, and what became of it."""

import functools
import inspect
import logging
import os
import sys
from collections.abc import Iterable
from types import ModuleType
from typing import Any

from . import facts, origins, packages, patching


class CoreNames(set[str]):
    """ComfyUI looks every declared name up in this set, V1 and V3 alike, before it registers it."""

    def __init__(self, names: Iterable[str]) -> None:
        super().__init__(names)
        self.asked: list[Any] = []

    def __contains__(self, name: object) -> bool:
        self.asked.append(name)
        return super().__contains__(name)


class LastComplaint(logging.Filter):
    """ComfyUI swallows an import's exception, but logs while it handles it."""

    def __init__(self, loader: Any) -> None:
        super().__init__()
        self.loader_name = loader.__name__
        self.details: dict[str, Any] = {}

    def filter(self, record: logging.LogRecord) -> bool:
        error = sys.exc_info()[1]
        if record.funcName == self.loader_name and record.levelno >= logging.WARNING:
            self.details = facts.describe(error) if error else {"exception_message": record.getMessage()}
        return True


async def hidden_by_empty_mapping(module: Any) -> list[str]:
    """The V3 nodes of a pack whose entrypoint ComfyUI ignored."""
    if getattr(module, "NODE_CLASS_MAPPINGS", None) != {} or not hasattr(module, "comfy_entrypoint"):
        return []
    try:
        extension = module.comfy_entrypoint()
        if inspect.isawaitable(extension):
            extension = await extension
        return [node.GET_SCHEMA().node_id for node in await extension.get_node_list()]
    except Exception:
        return ["the nodes of comfy_entrypoint"]


def modules_under(folder: str) -> dict[str, str]:
    """The file of each module that was imported from there, by the module's name."""
    found = {}
    for name, module in list(sys.modules.items()):
        # Asking a lazy module for an attribute would load it.
        members = object.__getattribute__(module, "__dict__") if issubclass(type(module), ModuleType) else {}
        place = members.get("__file__")
        if isinstance(place, str) and os.path.normpath(place).startswith(folder + os.sep):
            found[name.replace(folder.replace(".", "_x_"), "")] = os.path.relpath(place, folder)
    return found


class Imports:
    def __init__(self, nodes: Any, server: Any) -> None:
        self.nodes = nodes
        self.core: patching.Core | None = patching.Core(nodes, server)
        self.depth = 0  # a pack may load packs of its own
        self.registered: dict[str, dict[str, Any]] = {}  # pack, then name, to class
        self.owners: dict[str, str] = {}
        load = nodes.load_custom_node

        @functools.wraps(load)
        async def load_watched(
            module_path: str, ignore: Iterable[str] = (), *args: Any, **kwargs: Any
        ) -> Any:
            core = CoreNames(ignore)
            return await self.watch(load, module_path, core, load(module_path, core, *args, **kwargs))

        nodes.load_custom_node = load_watched
        self.note_side_effects(None)

    def note_side_effects(self, pack: str | None) -> None:
        """Of importing this pack; with None, of the prestartup scripts."""
        if self.depth or not self.core or pack == origins.OWN_PACK:
            return
        self.core.look(pack)
        if changes := packages.changes():
            facts.record("boot", "packages", during="import" if pack else "prestartup", pack=pack, **changes)

    async def watch(self, load: Any, path: str, core: CoreNames, loading: Any) -> Any:
        pack = os.path.basename(path)
        before = dict(self.nodes.NODE_CLASS_MAPPINGS)
        complaint = LastComplaint(load)
        facts.record("boot", "importing", pack=pack)
        logging.getLogger().addFilter(complaint)
        self.depth += 1
        try:
            loaded = await loading
        except BaseException as error:
            facts.record("boot", "imported", pack=pack, ok=False, **facts.describe(error))
            raise
        finally:
            logging.getLogger().removeFilter(complaint)
            self.depth -= 1
            self.note_side_effects(pack)
        facts.record(
            "boot",
            "imported",
            pack=pack,
            ok=bool(loaded),
            hidden=await hidden_by_empty_mapping(sys.modules.get(path.replace(".", "_x_"))),
            modules=modules_under(path),
            **self.claims(pack, core, before),
            **({} if loaded else complaint.details),
        )
        return loaded

    def claims(self, pack: str, core: CoreNames, before: dict[str, Any]) -> dict[str, list[str]]:
        mapping = self.nodes.NODE_CLASS_MAPPINGS
        asked = dict.fromkeys(core.asked)
        injected = [n for n in mapping if n not in asked and mapping[n] is not before.get(n)]
        declared = [n for n in asked if not set.__contains__(core, n)]
        self.registered[pack] = {name: mapping.get(name) for name in declared + injected}
        self.owners.update(dict.fromkeys(declared + injected, pack))
        return {
            "declared": [str(n) for n in declared],
            "injected": [str(n) for n in injected],
            "core_names": [str(n) for n in asked if n not in self.registered[pack]],
        }

    def outcome(self) -> dict[str, Any]:
        """Once every pack is in: the names that each has lost, and to whom."""
        mapping = self.nodes.NODE_CLASS_MAPPINGS
        return {
            "replaced": {
                pack: {n: self.owners[n] for n, node in classes.items() if mapping.get(n, node) is not node}
                for pack, classes in self.registered.items()
            }
        }
