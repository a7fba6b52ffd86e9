"""lib/run/stand_in_files.c puts these into ComfyUI's tree for as long as stand-ins are allowed."""

import json
import os
from pathlib import Path
from typing import NamedTuple

from ..observing import exceptions
from ..observing.journal import Journal

TREE = Path(exceptions.COMFYUI)
MODELS = TREE / "models"
FILE = TREE / ".ct-stand-ins.json"


class Settings(NamedTuple):
    outlines: str  # the pack's folder of them
    hub_cache: str
    model_list: str  # Manager's
    is_offline: bool
    download_megabytes: float
    is_for_cases: bool


def current() -> Settings | None:
    return Settings(**json.loads(FILE.read_bytes())) if os.path.exists(FILE) else None


def in_prompt() -> Settings | None:
    """What a pack does as it loads, or in a route, is left as it is."""
    return current() if Journal.is_open else None
