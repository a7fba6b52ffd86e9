"""The rows of families.json."""

import copy
import functools
import json
import pkgutil
from pathlib import Path
from typing import Any

import comfy.model_detection
import comfy.model_management
import comfy.supported_models

from . import building
from .hooks import StandInUnfit
from .stubs import Stub


class UnknownFamily(Exception):
    """This ComfyUI is older than the family."""


@functools.cache
def table() -> dict[str, Any]:
    return dict(json.loads(Path(__file__).with_name("families.json").read_text(encoding="utf-8"))["families"])


def row(stub: Stub) -> dict[str, Any]:
    """The stub's family, changed by each of its variants that the file's name fits, in order."""
    found: dict[str, Any] = copy.deepcopy(table()[stub.family])
    for variant in found.get("variants", ()):
        if all(stub.is_named(names) for names in variant["if_named"]):
            for part, changes in variant["changes"].items():
                found[part].update(copy.deepcopy(changes))
    return found


def model_config(stub: Stub) -> Any:
    """What ComfyUI would have detected in the real file."""
    family = row(stub)
    config = comfy.model_detection.model_config_from_unet_config(family["network"])
    if not hasattr(comfy.supported_models, family["class"]):
        raise UnknownFamily(f"a ComfyUI that knows {family['title']}")
    if config is None:
        raise StandInUnfit(f"ComfyUI does not recognize the stand-in for {family['title']}")
    supported, management = list(config.supported_inference_dtypes), comfy.model_management
    dtype = management.unet_dtype(supported_dtypes=supported)
    config.set_inference_dtype(dtype, management.unet_manual_cast(dtype, building.load_device(), supported))
    return config


def instance(class_path: str, **arguments: Any) -> Any:
    return pkgutil.resolve_name(class_path)(**arguments)
