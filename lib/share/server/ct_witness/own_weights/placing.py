"""Putting stand-ins where a pack expects its files, so that none stays behind."""

import contextlib
import json
import os
import shutil
import tempfile
from pathlib import Path
from typing import Any

from ..guarding import files, refusal
from ..observing import origins
from ..observing.journal import Journal
from ..outlines import names
from ..stand_ins import stubs
from ..stand_ins.stubs import Stub
from . import uses
from .settings import FILE, MODELS, TREE
from .uses import Use, Uses

RECORD = TREE / ".ct-placed.ndjson"  # lib/run/placed_files.c removes what it names


class NoStandIn(Exception):
    pass


class Writes:
    """Of the node in hand. Once it has the bytes of a stand-in, any of them may become one."""

    of: tuple[str, float] = ("", 0)
    earlier: list[str] = []
    has_stand_in = has_its_bytes = False


# Downloads to where no stand-in may lie. They load by name all the same.
UNWRITTEN: dict[str, Stub] = {}


def may_hold_stand_in(path: str | Path) -> bool:
    return files.lies_in(os.path.realpath(path), str(TREE.resolve()), os.path.realpath(tempfile.gettempdir()))


def is_for_models(path: Any) -> bool:
    return files.lies_in(os.path.abspath(path), str(MODELS), origins.PACKS.rstrip(os.sep))


def record(path: str | Path, is_ours: bool) -> None:
    """Before the file is there, so that a kill leaves none that is not on record."""
    with files.unchecked(open, RECORD, "a", encoding="ascii") as file:
        file.write(json.dumps({"path": os.path.abspath(path), "is_ours": is_ours}) + "\n")


def put(target: Path, content: Stub | Path) -> None:
    """A path is that of a real file. A model is linked, as those of --models are."""
    if os.path.lexists(target) and not stubs.in_file(target):
        return
    if not may_hold_stand_in(target.parent):
        if isinstance(content, Path):
            raise NoStandIn(f"ct puts nothing into {target.parent}, which is outside the run")
        UNWRITTEN[os.path.abspath(target)] = content
        return
    for folder in reversed([each for each in target.parents if not each.exists()]):
        record(folder, is_ours=False)
    record(target, is_ours=True)
    target.parent.mkdir(parents=True, exist_ok=True)
    target.unlink(missing_ok=True)
    if isinstance(content, Stub):
        target.write_bytes(content.to_bytes())
    elif content.is_relative_to(MODELS) and content.is_symlink():
        target.symlink_to(content.resolve())
    else:
        shutil.copyfile(content, target)


def use_of(stub: Stub, path: Any = None) -> Use:
    place = Path(os.path.abspath(os.fsdecode(path))) if isinstance(path, (str, os.PathLike)) else None
    within = place.relative_to(TREE).as_posix() if place and place.is_relative_to(TREE) else stub.name
    return Use(stub.name, stub.url or within, is_program=names.is_program(stub.name))


def refuse(use: Use, why: str | None) -> NoStandIn:
    uses.note(use, why=why)
    return NoStandIn(f"ct has no stand-in for {use.name}")


def writes_of_node() -> type[Writes]:
    if Writes.of != (Uses.node, Journal.node_since):
        Writes.of, Writes.earlier = (Uses.node, Journal.node_since), []
        Writes.has_stand_in = Writes.has_its_bytes = False
    return Writes


def begin_download(use: Use, hands_over_bytes: bool = False) -> None:
    """A folder that the node made for the download would also keep a later run from downloading."""
    writes = writes_of_node()
    if hands_over_bytes and (outside := next(filter(is_open_outside, writes.earlier), None)):
        raise refuse(use, f"would be written to {outside}, outside the run")
    for path in writes.earlier:
        record(path, is_ours=False)
    writes.earlier, writes.has_stand_in = [], True
    writes.has_its_bytes |= hands_over_bytes


def is_open_outside(path: str) -> bool:
    import psutil

    return not may_hold_stand_in(path) and any(
        file.path == os.path.realpath(path) and file.fd > 2 for file in psutil.Process().open_files()
    )


def note_write(path: Any, source: Any = None, is_folder: bool = False) -> None:
    if not isinstance(path, (str, os.PathLike)) or getattr(files.Places.unchecked, "now", False):
        return
    path, writes = os.path.abspath(path), writes_of_node()
    if (is_folder and os.path.exists(path)) or path.startswith(("/dev/", str(FILE))) or "__pycache__" in path:
        return
    stub = stubs.in_file(source) if isinstance(source, (str, os.PathLike)) else None
    may_be_stub = stub or (writes.has_its_bytes and not is_folder and source is None)
    if may_be_stub and not may_hold_stand_in(os.path.dirname(path)):
        for use in Uses.own.values():
            uses.note(use, stage="given", why=f"would be written to {path}, outside the run")
        raise refusal.StoppedByCt(f"ct lets no stand-in be written to {path}")
    if stub or writes.has_stand_in:
        record(path, is_ours=False)
    else:
        writes.earlier.append(path)


def watch_writes(event: str, arguments: tuple[Any, ...]) -> None:
    if event == "open" and arguments[2] & files.WRITING:
        if not str(arguments[0]).endswith(".ndjson"):  # the journals
            note_write(arguments[0])
    elif event in ("os.rename", "os.link", "os.symlink", "shutil.copyfile"):
        note_write(arguments[1], source=arguments[0])
    elif event == "os.mkdir":
        note_write(arguments[0], is_folder=True)


def supply_absent(paths: list[str]) -> bool:
    """For the weights that a node looked for before it gave up. False if there are none."""
    wanted = [path for path in paths if os.path.isabs(path) and path.lower().endswith(names.WEIGHTS)]
    for path in filter(is_for_models, wanted):
        with contextlib.suppress(OSError):
            put(Path(path), Stub(name=os.path.basename(path)))
    return any(map(os.path.exists, wanted))
