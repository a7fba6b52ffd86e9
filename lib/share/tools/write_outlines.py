"""usage: write_outlines.py FOLDER SOURCE...

The work of ct-outline. With an empty FOLDER, each source's own place decides where its outline goes.
"""

import os
import shutil
import sys
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parents[1] / "server"))

from ct_witness.outlines import names, reading
from ct_witness.outlines.text import SUFFIX, Refused

OUTLINES = Path("outlines")
Task = tuple[str, Callable[[], Path]]


def usual_place(source: Path) -> Path:
    parts = source.parts
    for position, part in enumerate(parts):
        # The hub's cache has models--ORG--NAME/snapshots/COMMIT.
        if part.startswith("models--") and parts[position + 1 : position + 2] == ("snapshots",):
            return Path(OUTLINES, "hub", *part.split("--")[1:], *parts[position + 3 :])
    if source.is_relative_to(Path.cwd()):
        return OUTLINES / "pack" / source.relative_to(Path.cwd())
    if "models" in parts[:-1]:
        return Path(OUTLINES, *parts[len(parts) - parts[-2::-1].index("models") - 1 :])
    return OUTLINES / source.name


def from_file(source: Path, target: Path) -> Path:
    if not source.is_file():
        raise Refused("is no file or folder")
    if names.is_program(source.name):
        raise Refused("is code, and has no outline")
    with source.open("rb") as file:
        text = reading.outline_text(file)
    target = target.with_name(target.name + SUFFIX)
    target.parent.mkdir(parents=True, exist_ok=True)
    target.write_text(text, "ascii")
    return target


def copy(source: Path, target: Path) -> Path:
    target.parent.mkdir(parents=True, exist_ok=True)
    return shutil.copyfile(source, target)


def has_outline(name: str) -> bool:
    return names.is_model(name) and not names.is_program(name)


def local_tasks(typed: str, folder: str) -> Iterator[Task]:
    source = Path(os.path.abspath(typed))
    target = Path(folder, source.name) if folder else usual_place(source)
    if not source.is_dir():
        yield typed, partial(from_file, source, target)
        return
    files = [file.relative_to(source) for file in sorted(source.rglob("*")) if file.is_file()]
    files = [file for file in files if not any(part.startswith(".") for part in file.parts)]
    if not any(has_outline(file.name) for file in files):
        raise Refused("has no file of weights in it")
    for file in files:
        if has_outline(file.name):
            yield str(typed / file), partial(from_file, source / file, target / file)
        elif names.is_companion(file.name) and (source / file).stat().st_size <= names.LARGEST_COMPANION:
            yield str(typed / file), partial(copy, source / file, target / file)


def hub_tasks(url: str, folder: str) -> Iterator[Task]:
    from ct_witness.outlines import hub

    if not (source := names.hub_file(url)):
        raise Refused("is not on the Hugging Face hub; download it, and name the file")
    target = OUTLINES / "hub" / source.repository / source.name
    target = Path(folder, target.name) if folder else target
    if not source.is_folder:
        yield url, partial(hub.fetch, source, target)
        return
    listed = [name for name in hub.files_in(source) if Path(name).is_relative_to(source.name)]
    if not any(map(has_outline, listed)):
        raise Refused("has no file of weights in it")
    for name in (name for name in listed if has_outline(name) or names.is_companion(name)):
        file = source._replace(name=name, is_folder=False)
        yield file.url(), partial(hub.fetch, file, target / Path(name).relative_to(source.name))


def complain(name: str, error: Exception) -> int:
    words = f": {error}" if isinstance(error, OSError) else f" {error}"
    print(f"ct-outline: {name}{words}", file=sys.stderr)
    return 2


def main(folder: str, *sources: str) -> int:
    status = 0
    for source in sources:
        try:
            tasks = list((hub_tasks if "://" in source else local_tasks)(source, folder))
        except (Refused, OSError) as error:
            tasks, status = [], complain(source, error)
        for name, task in tasks:
            try:
                print(task())
            except (Refused, OSError) as error:
                status = complain(name, error)
    return status


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
