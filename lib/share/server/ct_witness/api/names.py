"""Whether this server has a name. The type checker only suspects: libraries make names as they load."""

import importlib
import importlib.util
import inspect
import os
import sys
from types import ModuleType
from typing import Any, NamedTuple

from ..observing import exceptions, origins


class Found(NamedTuple):
    owner: str  # comfyui, python or library
    value: Any = None  # or what lacks the rest
    lacked: str | None = None  # the name as far as its first missing part


def file_in_comfyui(value: Any) -> str | None:
    """Below its folder. For a package, that is a folder too."""
    module = value if isinstance(value, ModuleType) else inspect.getmodule(value)
    place = getattr(module, "__file__", None) or next(iter(getattr(module, "__path__", ())), "")
    place = os.path.dirname(place) if os.path.basename(place) == "__init__.py" else place
    is_own = place.startswith(exceptions.COMFYUI) and not place.startswith(origins.PACKS)
    return place.removeprefix(exceptions.COMFYUI) if is_own and "site-packages" not in place else None


def owner_of(top: str) -> str | None:
    """None for a package that is not installed, and for a pack's own."""
    if top in sys.stdlib_module_names:
        return "python"
    spec = importlib.util.find_spec(top)
    places = [spec.origin or "", *(spec.submodule_search_locations or ())] if spec else []
    if not spec or any(
        exceptions.pack_of(place) or origins.PACKS.startswith(place or "-") for place in places
    ):
        return None
    return "comfyui" if file_in_comfyui(importlib.import_module(top)) else "library"


def look_up(dotted: str) -> Found | None:
    """None if that cannot be told."""
    top, *parts = dotted.split(".")
    try:
        if not (owner := owner_of(top)):
            return None
        if owner == "python" and not importlib.util.find_spec(top):
            return Found(owner)  # of another platform
        value, path = importlib.import_module(top), top
        for part in parts:
            path = f"{path}.{part}"
            if hasattr(value, part):
                value = getattr(value, part)
            elif not isinstance(value, (ModuleType, type)) or path.startswith("torch._C"):
                return None  # an object may get it later, and a build for CUDA has more
            elif hasattr(value, "__path__") and importlib.util.find_spec(f"{value.__name__}.{part}"):
                value = importlib.import_module(f"{value.__name__}.{part}")
            else:
                return Found(owner, value, path)
        return Found(owner, value)
    except (Exception, SystemExit):  # a library that cannot load here
        return None
