"""huggingface_hub's downloads, on which every from_pretrained rests. Nothing is put into its own cache."""

import contextlib
import json
import sys
from collections.abc import Callable
from pathlib import Path, PurePosixPath
from typing import Any

from ..observing.journal import Journal
from ..outlines import names
from ..outlines.names import HubFile
from ..outlines.text import SUFFIX
from ..stand_ins import wrapping
from ..stand_ins.stubs import Stub
from . import downloads, hub_requests, placing, settings, sources, uses
from .settings import Settings
from .uses import Use

Real = Callable[..., Any]
FOLDER = settings.TREE / "ct-hub"
CONFIG = "config.json"


class Library:
    """Offline, it and its users take a file that they have without asking the hub about it."""

    was_offline: bool | None = None

    @classmethod
    def go_offline(cls) -> None:
        constants = vars(sys.modules["huggingface_hub.constants"])
        if cls.was_offline is None:
            cls.was_offline, constants["HF_HUB_OFFLINE"] = constants["HF_HUB_OFFLINE"], True

    @classmethod
    def restore(cls) -> None:
        if cls.was_offline is not None:
            vars(sys.modules["huggingface_hub.constants"])["HF_HUB_OFFLINE"] = cls.was_offline
            cls.was_offline = None


def file_in(given: dict[str, Any]) -> HubFile:
    prefix = f"{given['repo_type']}s/" if given["repo_type"] in ("dataset", "space") else ""
    name = "/".join(filter(None, (given.get("subfolder"), given.get("filename"))))
    return HubFile(f"{prefix}{given['repo_id']}", given["revision"] or "main", name, not name)


def not_found(file: HubFile) -> Any:
    errors = sys.modules["huggingface_hub.utils"]
    return errors.LocalEntryNotFoundError(f"ct has no stand-in for {file.url()}")


def place_of(file: HubFile, local_dir: Any) -> Path:
    is_usable = local_dir and placing.may_hold_stand_in(local_dir)
    return Path(local_dir, file.name).absolute() if is_usable else FOLDER / file.repository / file.name


def has_config(file: HubFile, allowed: Settings) -> bool:
    """from_pretrained tries one name after another, and must not be given a blank for the first."""
    config = file._replace(name=str(PurePosixPath(file.name).with_name(CONFIG)))
    committed = sources.search(allowed.outlines, sources.wanted_of(config))
    return bool(committed or hub_requests.cached(config, allowed))


def is_known(file: HubFile, allowed: Settings) -> bool:
    """Of the files that from_pretrained asks for, a model has only some."""
    in_cache = file._replace(name="").below(allowed.hub_cache).is_dir()
    return in_cache or bool(committed_files(file, allowed))


def note_lack(folder: HubFile, why: str | None) -> None:
    whole = HubFile(folder.repository, is_folder=True)
    uses.note(Use(folder.repository, whole.url(), why=why))


def serve(file: HubFile, local_dir: Any, allowed: Settings) -> Path:
    name, wanted = PurePosixPath(file.name).name, sources.wanted_of(file)
    answer = sources.find(wanted, file, allowed)
    if (
        not answer.path
        and names.is_companion(name)
        and answer.end != "Absent"
        and not is_known(file, allowed)
    ):
        note_lack(file, answer.why)
    is_tried_name = names.is_generic(name) and (not names.is_model(name) or has_config(file, allowed))
    if not answer.path and is_tried_name:
        raise not_found(file)
    placing.begin_download(Use(name, file.url()))
    placing.put(target := place_of(file, local_dir), downloads.content_of(name, file.url(), answer))
    return target


def allowed_for(file: HubFile) -> Settings | None:
    is_ours = file.is_folder or names.is_model(file.name) or names.is_companion(file.name)
    return settings.in_prompt() if is_ours and Journal.calling and file.is_well_formed() else None


def hf_hub_download(real: Real, *args: Any, **kwargs: Any) -> Any:
    given = wrapping.arguments(real, *args, **kwargs)
    if not (allowed := allowed_for(file := file_in(given))):
        return real(*args, **kwargs)
    Library.go_offline()
    if is_cached(file, given):
        with contextlib.suppress(Exception):  # the guard lets nothing be written there
            return real(*args, **{**kwargs, "local_files_only": True})
    return str(serve(file, given["local_dir"], allowed))


def is_cached(file: HubFile, given: dict[str, Any]) -> bool:
    """The user has the real one, from an earlier download."""
    look = sys.modules["huggingface_hub.file_download"].try_to_load_from_cache.__wrapped__
    names_of_place = {name: given[name] for name in ("cache_dir", "revision", "repo_type")}
    return isinstance(look(given["repo_id"], file.name, **names_of_place), str)


def try_to_load_from_cache(real: Real, *args: Any, **kwargs: Any) -> Any:
    found, file = real(*args, **kwargs), file_in(wrapping.arguments(real, *args, **kwargs))
    is_served = not isinstance(found, str) and allowed_for(file) and place_of(file, None).is_file()
    return str(place_of(file, None)) if is_served else found


def committed_files(folder: HubFile, allowed: Settings) -> list[str]:
    """Those of the user's or the author's folder that has the repository's name."""
    name = PurePosixPath(folder.repository).name
    for root in (settings.MODELS, Path(allowed.outlines)):
        for place in sorted(each for each in root.rglob(name) if each.is_dir()):
            files = [each.relative_to(place).as_posix().removesuffix(SUFFIX) for each in place.rglob("*")]
            if any(map(names.is_model, files)) and (root != settings.MODELS or CONFIG in files):
                return sorted(files)
    return []


def named_in(patterns: Any) -> list[str]:
    """With no list to choose from, a pattern such as "*tiny.safetensors*" still names its file."""
    stripped = [each.strip("*") for each in ([patterns] if isinstance(patterns, str) else patterns or ())]
    return [each for each in stripped if "*" not in each and not each.startswith(".")]


def snapshot_download(real: Real, *args: Any, **kwargs: Any) -> Any:
    given = wrapping.arguments(real, *args, **kwargs)
    if not (allowed := allowed_for(folder := file_in(given))):
        return real(*args, **kwargs)
    Library.go_offline()
    if given["local_files_only"] and place_of(folder, None).is_dir() and not given["allow_patterns"]:
        return str(place_of(folder, None))
    if not given["local_dir"]:
        with contextlib.suppress(Exception):
            cached = Path(real(*args, **{**kwargs, "local_files_only": True}))
            if any(names.is_model(each.name) for each in cached.rglob("*")):
                return str(cached)
    elif not placing.may_hold_stand_in(given["local_dir"]):
        note_lack(folder, f"would be written to {given['local_dir']}, outside the run")
        raise not_found(folder)
    listed = committed_files(folder, allowed)
    answer = hub_requests.Answer() if listed else hub_requests.ask(folder, allowed)
    listed = json.loads(answer.path.read_bytes()) if answer.path else listed
    chosen = sys.modules["huggingface_hub.utils"].filter_repo_objects(
        [*(listed if answer.path else dict.fromkeys([*listed, *named_in(given["allow_patterns"])]))],
        allow_patterns=given["allow_patterns"],
        ignore_patterns=given["ignore_patterns"],
    )
    due = [name for name in chosen if names.is_model(name) or names.is_companion(name)]
    if not due:
        note_lack(folder, answer.why)
        raise not_found(folder)
    for name in due:
        serve_lazily(folder._replace(name=name, is_folder=False), given["local_dir"], allowed)
    return str(place_of(folder, given["local_dir"]))


def serve_lazily(file: HubFile, local_dir: Any, allowed: Settings) -> None:
    """A repository often has its weights in several forms, of which the pack reads one."""
    if not names.is_model(file.name):
        serve(file, local_dir, allowed)
        return
    name, wanted = PurePosixPath(file.name).name, sources.wanted_of(file)
    answer = sources.find(wanted, file if names.is_program(name) else None, allowed)
    stub = Stub(name=name, url=file.url(), outline=str(answer.path or ""))
    is_real = answer.path and not answer.path.name.endswith(SUFFIX)
    placing.begin_download(Use(name, file.url()))
    placing.put(place_of(file, local_dir), answer.path if answer.path and is_real else stub)
