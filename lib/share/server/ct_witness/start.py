"""Puts the hooks in place, each at the moment when its target exists."""

import functools
import importlib
import io
import os
import sys
from typing import Any

from . import routes
from .lines.tracer import Tracing
from .observing import facts, lacks, loading, logged, running, simulated_card, stacks
from .observing.importing import once_imported
from .observing.journal import Journal
from .observing.signatures import Hooks
from .stand_ins import refusals


def third_party_modules() -> list[str]:
    """What ComfyUI has imported by now, but for its own packages, which it sets up as it imports them."""
    files = {
        name: getattr(module, "__dict__", {}).get("__file__") for name, module in list(sys.modules.items())
    }
    return [name for name, file in files.items() if "-packages" in str(file) and not name.startswith("comfy")]


def install_stand_ins() -> None:
    """The boot goes on whatever happens here: most runs need no stand-in."""
    for name in ("stand_ins.loaders", "own_weights.hooks"):
        try:
            importlib.import_module(f".{name}", __package__).install()
        except Exception as error:
            refusals.UNFIT.append(f"{type(error).__name__}: {error}")


def hook_nodes(nodes: Any) -> None:
    if not all(hasattr(nodes, name) for name in ("load_custom_node", "init_external_custom_nodes")):
        return
    load_packs = nodes.init_external_custom_nodes

    @functools.wraps(load_packs)
    async def load_packs_watched(*args: Any, **kwargs: Any) -> Any:
        server = sys.modules["server"].PromptServer.instance
        execution = sys.modules["execution"]
        # Judged before packs can patch these functions; wrapped after, so that packs find the originals.
        signatures = Hooks(execution)
        logged.watch()
        lacks.watch()
        facts.record("libraries", "imported", modules=third_party_modules())
        install_stand_ins()  # before the snapshot, or these would count as the first pack's patches
        imports = loading.Imports(nodes, server)
        Tracing.start("server")
        result = await load_packs(*args, **kwargs)
        Journal.has_booted = True
        imports.core = None  # it keeps alive whatever core held
        running.watch(execution, server, nodes, signatures)
        routes.add(server)
        facts.record("boot", "loaded", unfit=signatures.unfit(), **imports.outcome())
        return result

    nodes.init_external_custom_nodes = load_packs_watched


def start() -> None:
    facts.record("boot", "started")
    stacks.dump_on_signal()
    # ComfyUI rewraps these with a buffer, which would delay a node's prints, or lose them in a crash.
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(write_through=True)
    if os.environ.pop("CT_SIMULATED_GPU", None):
        once_imported("torch", simulated_card.start)
    once_imported("nodes", hook_nodes)
