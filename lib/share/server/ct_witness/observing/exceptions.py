"""What Python knows of an exception besides its words. lib/run/cause.c draws the conclusions."""

import contextlib
import dis
import errno
import gc
import linecache
import os
import re
import sys
import traceback
from pathlib import Path
from types import CodeType, FrameType, FunctionType, ModuleType, TracebackType
from typing import Any

from . import origins, pack_source
from .origins import is_a

COMFYUI = os.path.dirname(os.path.dirname(origins.PACKS)) + os.sep
STAND_INS = f"{origins.PACKS}{origins.OWN_PACK}{os.sep}stand_ins{os.sep}"
NETWORK_CALLER = STAND_INS + "own_samplers.py"
# These only pass a call on.
RELAYS = tuple(
    STAND_INS + name for name in ("blocks.py", "loaders.py", "overriding.py", "saving.py", "wrapping.py")
)
LONGEST_CHAIN = 12
MOST_PATHS = 8
# The interpreter tells of a call that does not fit in no other way.
MISFIT = re.compile(r"(\S+)\(\) (takes|missing \d+ required|got an unexpected keyword|got multiple values)")
CORE_OBJECTS = ("Tensor", "ndarray", "ModelPatcher", "CLIP")
FAMILY_MODULES = ("comfy.sd", "comfy.supported_models", "comfy.latent_formats", "comfy.model_base")
# These call a node, and take its result.
EXECUTOR = ("execution.py", "comfy_api/latest/_io.py", "comfy_api/internal/__init__.py")


def pack_of(file: str) -> str | None:
    return next((place.pack for place in origins.in_pack(file, 0) if place.pack != origins.OWN_PACK), None)


def origin_of(file: str) -> str | None:
    """None for a library, and for our own wrappers, which only watch or pass the pack's call on."""
    if file.startswith(STAND_INS) and file != NETWORK_CALLER:
        # Its layers pass a call that does not fit on to torch, as ComfyUI's own do.
        return "comfyui" if file == STAND_INS + "layers.py" else "stand_in"
    if pack_of(file):
        return "pack"
    if not file.startswith(COMFYUI) or file.startswith(origins.PACKS) or "site-packages" in file:
        return None
    return "executor" if file.removeprefix(COMFYUI) in EXECUTOR else "comfyui"


def entries_of(error: BaseException) -> list[TracebackType]:
    entries, entry = [], error.__traceback__
    while entry:
        is_relay = file_of(entry) in RELAYS and entry.tb_next
        if not is_relay and (origin_of(file_of(entry)) or not any(origins.in_pack(file_of(entry), 0))):
            entries.append(entry)
        entry = entry.tb_next
    return entries


def file_of(entry: TracebackType) -> str:
    return entry.tb_frame.f_code.co_filename


def is_in_comfyui(name: str) -> bool:
    word = re.compile(rf"\b{re.escape(name)}\b".encode())
    sources = (file.read_bytes() for file in Path(COMFYUI).glob("comfy*/**/*.py"))
    return any(name.encode() in source and word.search(source) for source in sources)


def holder_of(value: Any, name: str) -> str:
    """What kind of thing lacked an attribute. Those of a "network" depend on the model's family."""
    kind = value if is_a(value, type) else type(value)
    if is_a(value, ModuleType):
        return "module"
    if pack_of(origins.module_file(sys.modules.get(kind.__module__))):
        return "pack"
    if any(base.__name__ in CORE_OBJECTS for base in kind.__mro__):
        return "network" if name == "tensors" else "core"  # of a latent with picture and sound
    if kind.__module__.startswith("comfy.") and not is_in_comfyui(name):
        return "core"
    is_network = is_a(value, sys.modules["torch"].nn.Module) or kind.__module__.startswith(FAMILY_MODULES)
    return "network" if is_network else "value"


def callees_of(error: BaseException) -> list[CodeType] | None:
    """A call that does not fit leaves no frame of the function."""
    misfit = MISFIT.match(str(error)) if is_a(error, TypeError) else None
    if not misfit:
        return None
    functions = (each for each in gc.get_objects() if type(each) is FunctionType)
    return [each.__code__ for each in functions if each.__qualname__ == misfit[1]]


def absent_paths(error: BaseException, frames: list[FrameType]) -> list[str]:
    """The files that the code held in its hands, and that are not there."""
    held = [
        value
        for frame in frames
        if frame.f_locals is not frame.f_globals
        for value in frame.f_locals.values()
    ]
    texts = [os.fspath(value) for value in held if is_a(value, str, os.PathLike)]
    paths = [text for text in texts if type(text) is str and os.path.isabs(text) and len(text) < 1024]
    if is_a(error, FileNotFoundError):
        paths += re.findall(r"[^\s'\"`,()]+\.\w+", str(error))
    return [path for path in dict.fromkeys(paths) if not os.path.exists(path)][:MOST_PATHS]


def is_nothing(value: Any, error: BaseException) -> bool:
    """Most calls pass on some None or empty list, so the error has to be of the kind that one causes."""
    if any(base.__name__ in ("Tensor", "ndarray") for base in type(value).__mro__):
        return 0 in value.shape
    if value is None:
        return "NoneType" in str(error)
    return is_a(value, list) and not value and (is_a(error, ValueError) or "empty" in str(error))


def holds_nothing(error: BaseException, entry: TracebackType) -> bool:
    """Whether the line names an empty variable, as after a detection that found nothing."""
    words = re.findall(r"\w+", linecache.getline(file_of(entry), entry.tb_lineno))
    return any(is_nothing(each, error) for name, each in entry.tb_frame.f_locals.items() if name in words)


def missing_name(error: Any, own: list[FrameType], in_pack: list[FrameType]) -> dict[str, Any]:
    """The name, whether the code spells it out or was given it, and what else the pack does with it."""
    if is_a(error, NameError, AttributeError) and type(error.name) is str and own:
        code = own[-1].f_code
        about = {"name": error.name, "is_literal": error.name in (*code.co_names, *code.co_consts)}
        if is_a(error, NameError):
            return {**about, "is_set_elsewhere": pack_source.sets_global(error.name, in_pack)}
        about["holder"] = holder_of(error.obj, error.name)
        return {**about, **pack_source.sets_attribute(error.name, in_pack)}
    if is_a(error, ModuleNotFoundError) and type(error.name) is str:
        last = error.name.rpartition(".")[2]
        about = {"name": error.name, "is_own": pack_source.is_own_module(error.name, in_pack)}
        return {**about, "is_literal": pack_source.mentions(last, in_pack)}
    if is_a(error, OSError) and is_a(error.filename, str, os.PathLike):
        path = os.path.abspath(error.filename)
        about = {"name": os.fspath(error.filename), "is_own": bool(pack_of(path))}
        return {**about, "is_literal": pack_source.mentions(os.path.basename(path), in_pack)}
    if is_a(error, SyntaxError):
        return {"is_own": bool(pack_of(str(error.filename)))}
    return {}


def examine(error: BaseException) -> dict[str, Any]:
    entries = entries_of(error)
    own = [entry for entry in entries if origin_of(file_of(entry))]
    in_pack = [entry.tb_frame for entry in own if pack_of(file_of(entry))]
    beneath = [entry.tb_frame for entry in entries[entries.index(own[-1]) + 1 if own else 0 :]]
    facts: dict[str, Any] = {
        "classes": [kind.__name__ for kind in type(error).__mro__[:-2]],
        "message": str(error)[:400],
        "origin": origin_of(file_of(own[-1])) if own else None,
        "packs": list(dict.fromkeys(pack_of(frame.f_code.co_filename) for frame in reversed(in_pack))),
        "libraries": list(dict.fromkeys(str(frame.f_globals.get("__name__")) for frame in beneath)),
    }
    if fault := vars(error).get("ct_fault"):
        facts.update(fault)
    if entries:
        facts["instruction"] = dis.opname[entries[-1].tb_frame.f_code.co_code[entries[-1].tb_lasti]]
    if isinstance(error, OSError) and type(error.errno) is int:
        facts["error_name"] = errno.errorcode.get(error.errno)
    facts["is_deliberate"] = bool(own) and not beneath and facts["instruction"] == "RAISE_VARARGS"
    with contextlib.suppress(Exception):  # these look at the pack's own objects
        if (callees := callees_of(error)) is not None:
            files = {code.co_filename for code in callees}
            facts["callees"] = sorted({pack_of(file) or origin_of(file) or "library" for file in files})
            *_, (caller, _) = traceback.walk_tb(error.__traceback__)
            is_into_comfyui = facts["origin"] == "pack" and facts["callees"] == ["comfyui"]
            if is_into_comfyui and caller.f_code.co_filename == NETWORK_CALLER:
                facts["holder"] = "network"  # each family's takes other arguments
        facts.update(missing_name(error, [entry.tb_frame for entry in own], in_pack))
        facts.update(pack_source.words_at(own[-1], facts["is_deliberate"]) if own else {})
        facts["absent_paths"] = absent_paths(error, in_pack[-1:] + beneath)
        facts["is_autocast"] = any("autocast" in frame.f_code.co_names for frame in in_pack)
        facts["holds_nothing"] = any(holds_nothing(error, each) for each in own if pack_of(file_of(each)))
    return facts


def context_of(error: BaseException, is_deliberate: bool) -> BaseException | None:
    """What the pack had caught is no cause of an accident in the code that it fell back on."""
    catcher = error.__context__ and error.__context__.__traceback__
    return None if catcher and pack_of(file_of(catcher)) and not is_deliberate else error.__context__


def chain(error: BaseException | None) -> list[dict[str, Any]]:
    """The exception and those that led to it, also where "from None" hides them from the user."""
    found: list[dict[str, Any]] = []
    with contextlib.suppress(Exception):
        while error is not None and len(found) < LONGEST_CHAIN:
            found.append(examine(error))
            members = getattr(error, "exceptions", None) if "Group" in type(error).__name__ else None
            error = (
                members[0] if members else error.__cause__ or context_of(error, found[-1]["is_deliberate"])
            )
    return found
