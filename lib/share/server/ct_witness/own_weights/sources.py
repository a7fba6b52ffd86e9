"""Where a missing file is to be had, or its outline."""

import functools
import json
import os
import urllib.parse
from pathlib import Path, PurePosixPath
from typing import Any

from ..outlines import names
from ..outlines.names import HubFile
from ..outlines.text import SUFFIX
from ..stand_ins import stubs
from . import hub_requests
from .hub_requests import Answer
from .settings import MODELS, Settings


def name_in(url: str) -> str:
    return PurePosixPath(urllib.parse.unquote(urllib.parse.urlsplit(url).path)).name


def search(root: str | Path, wanted: str, suffix: str = "") -> Path | None:
    """By the whole of wanted, which is "folder/name". A name that only one model has is enough."""
    name = PurePosixPath(wanted).name
    found = [Path(folder, name + suffix) for folder, _, files in os.walk(root) if name + suffix in files]
    found = sorted(path for path in found if not stubs.in_file(path))
    exact = [path for path in found if "/" in wanted and path.as_posix().endswith(f"/{wanted}{suffix}")]
    return next(iter(exact or ([] if names.is_generic(name) else found)), None)


@functools.cache
def listed_models(model_list: str) -> list[dict[str, Any]]:
    listed = json.loads(Path(model_list).read_bytes())["models"] if os.path.exists(model_list) else []
    return [each for each in listed if names.is_model(each["filename"])]


def listed_url(name: str, settings: Settings) -> str:
    urls = (each["url"] for each in listed_models(settings.model_list) if each["filename"] == name)
    return "" if names.is_generic(name) else next(urls, "")


def find(wanted: str, on_hub: HubFile | None, settings: Settings, may_be_real: bool = True) -> Answer:
    """The user's file, the author's outline, or what the hub has."""
    path = search(MODELS, wanted) if may_be_real else None
    path = path or search(settings.outlines, wanted, SUFFIX if names.is_model(wanted) else "")
    return Answer(path) if path or not on_hub else hub_requests.ask(on_hub, settings)


def wanted_of(file: HubFile) -> str:
    return f"{PurePosixPath(file.repository).name}/{file.name}"


def find_download(name: str, url: str, settings: Settings, may_be_real: bool = True) -> Answer:
    on_hub = names.hub_file(url)
    wanted = wanted_of(on_hub) if on_hub and name_in(url) == name else name
    return find(wanted, on_hub or names.hub_file(listed_url(name, settings)), settings, may_be_real)
