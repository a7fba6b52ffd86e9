"""Whether the networks that a pack's nodes have handled outlive ComfyUI's hold on them."""

import gc
import sys
import weakref
from typing import Any

NETWORKS = {"ModelPatcher": "model", "CLIP": "cond_stage_model", "VAE": "first_stage_model"}
HANDLED: "weakref.WeakKeyDictionary[Any, set[str]]" = weakref.WeakKeyDictionary()


def note(node_type: str, values: list[Any]) -> None:
    for value in values:
        for kind in (kind.__name__ for kind in type(value).__mro__ if kind.__module__.startswith("comfy.")):
            if kind in NETWORKS:
                HANDLED.setdefault(getattr(value, NETWORKS[kind]), set()).add(node_type)


def release() -> list[str]:
    """The types of the nodes that handled those which stay. ComfyUI's cache must be empty."""
    if HANDLED:
        sys.modules["comfy.model_management"].unload_all_models()
        gc.collect()
    suspects = sorted({node_type for types in HANDLED.values() for node_type in types})
    HANDLED.clear()
    return suspects
