"""The folders of models that a pack lists. In smoke, one that is empty gets a choice."""

import contextlib
import os
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any

from ..observing import origins
from ..observing.journal import Journal
from ..outlines import names
from ..stand_ins import stubs, wrapping
from ..stand_ins.stubs import Stub
from . import placing, settings, sources, uses
from .settings import MODELS, TREE, Settings

Real = Callable[..., Any]
# Inside a pack, only a folder of such a name is taken to be for weights.
MODEL_FOLDERS = {"models", "model", "ckpts", "checkpoints", "weights", "pretrained", "pretrained_models"}
# Manager's files of these kinds are each for a family, which a name does not tell.
OF_FAMILIES = ("checkpoints", "diffusion_models", "text_encoders", "vae", "controlnet", "loras")
ENDINGS = (*names.WEIGHTS[:5], ".gguf", ".onnx")


class Listed:
    folders: list[Path] = []  # since the last look
    by_comfyui: set[str] = set()  # their names, since then
    at_import: dict[str, list[Path]] = {}  # by pack


def note_listed(folder: Path) -> None:
    pack = wrapping.calling_pack()
    folders = Listed.folders if Journal.has_booted else Listed.at_import.setdefault(pack or "", [])
    if folder not in folders:
        folders.append(folder)


def offer_blanks(folder: Path, endings: list[str]) -> None:
    for ending in endings:
        placing.put(folder / f"{stubs.SMOKE}-blank{ending}", Stub(name=f"{stubs.SMOKE}-blank{ending}"))


def offer_listed(folder: Path, endings: Any, allowed: Settings) -> bool:
    """The files that Manager would put there, for which the hub may have outlines."""
    place, offered = os.path.relpath(folder, MODELS), False
    for model in sources.listed_models(allowed.model_list) if place not in OF_FAMILIES else ():
        name = model["filename"]
        is_readable = name.endswith(tuple(endings)) and name.endswith(names.WEIGHTS)
        if model["save_path"] == place and is_readable and "/" not in name:
            kind, family = ("clip_vision", "sd15") if place == "clip_vision" else ("own", "")
            placing.put(folder / name, Stub(kind, family, name, url=model["url"], is_offered=True))
            offered = True
    return offered


def forget_list(folder_name: str) -> None:
    folder_paths = sys.modules["folder_paths"]
    folder_paths.filename_list_cache.pop(folder_paths.map_legacy(folder_name), None)
    folder_paths.cache_helper.clear()


def get_filename_list(real: Real, folder_name: Any, *args: Any, **kwargs: Any) -> Any:
    folder_paths = sys.modules["folder_paths"]
    cached = folder_paths.filename_list_cache.get(folder_paths.map_legacy(folder_name))
    # ComfyUI raises if a folder that it has listed is gone, as one of ours may be.
    if cached and not all(map(os.path.isdir, cached[1])):
        forget_list(folder_name)
    found = real(folder_name, *args, **kwargs)
    if not wrapping.calling_pack():
        Listed.by_comfyui.add(folder_paths.map_legacy(folder_name))
        return found
    paths, registered = folder_paths.folder_names_and_paths[folder_paths.map_legacy(folder_name)][:2]
    folders = [Path(os.path.abspath(each)) for each in paths if placing.is_for_models(each)]
    if not folders or Path(origins.PACKS) in folders:
        return found
    folder = next((each for each in folders if each.name in (folder_name, *OF_FAMILIES)), folders[0])
    note_listed(folder)
    endings = [each for each in ENDINGS if each in registered or not registered]
    allowed = settings.current()
    # A node that searches a folder as it runs wants a file by its name.
    is_wanting = not found or (Journal.calling and all(name.startswith(stubs.SMOKE) for name in found))
    if not allowed or not endings or not is_wanting or not (allowed.is_for_cases or Journal.calling):
        return found
    if not offer_listed(folder, endings, allowed) and not found and allowed.is_for_cases:
        offer_blanks(folder, endings[:1] if registered else endings)
    forget_list(folder_name)
    return real(folder_name, *args, **kwargs)


def is_no_model(name: str) -> bool:
    return name.lower().startswith((".", "put", "readme", "place"))


def on_listing(path: Any) -> None:
    """By os.listdir, glob and the like. A node that looks as it runs may be about to download."""
    if Journal.calling or not isinstance(path, (str, os.PathLike)) or not placing.is_for_models(path):
        return
    folder = Path(os.path.abspath(path))
    if folder == MODELS or not MODEL_FOLDERS & set(folder.relative_to(TREE).parts):
        return
    if not wrapping.calling_pack():
        return
    note_listed(folder)
    allowed = settings.current()
    if (
        allowed
        and allowed.is_for_cases
        and (not folder.exists() or all(map(is_no_model, os.listdir(folder))))
    ):
        offer_blanks(folder, list(ENDINGS))


def get_full_path(real: Real, folder_name: Any, filename: Any, *args: Any, **kwargs: Any) -> Any:
    found = real(folder_name, filename, *args, **kwargs)
    if not Journal.calling:
        return found
    if (
        not found
        and filename.lower().endswith(names.WEIGHTS)
        and ".." not in filename
        and settings.in_prompt()
    ):
        name, folder_paths = os.path.basename(filename), sys.modules["folder_paths"]
        paths = folder_paths.folder_names_and_paths.get(folder_paths.map_legacy(folder_name), [()])[0]
        # A node may try several folders for a file that is in the last.
        if not any(name in files for _, _, files in os.walk(MODELS)):
            for folder in list(filter(placing.is_for_models, paths))[:1]:
                placing.put(Path(folder, filename.lstrip("/")), Stub(name=name))
            found = real(folder_name, filename, *args, **kwargs)
    if found and (stub := stubs.in_file(found)) and not stub.family:
        uses.note_given(placing.use_of(stub, found))
    return found


def folders_of(node: Any) -> dict[str, list[str]]:
    """For ct-supply: where below ComfyUI's folder the node's lists may come from."""
    Listed.folders, Listed.by_comfyui = [], set()
    with contextlib.suppress(Exception):
        node.INPUT_TYPES()
    pack = getattr(node, "RELATIVE_PYTHON_MODULE", "").partition(".")[2]
    found = {"listed": Listed.folders, "at_import": Listed.at_import.get(pack, [])}
    found["by_comfyui"] = [MODELS / name for name in sorted(Listed.by_comfyui)]
    return {when: [os.path.relpath(each, TREE) for each in folders] for when, folders in found.items()}
