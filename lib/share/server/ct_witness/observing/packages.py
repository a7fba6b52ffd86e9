"""Packages that come or go while the server runs. A look costs one stat a folder, until something changes."""

import contextlib
import os
import site
import sys
from typing import Any

FOLDERS = [folder for folder in sys.path if folder in (*site.getsitepackages(), site.USER_SITE)]


def stamp(path: str) -> int:
    try:
        return os.stat(path).st_ctime_ns
    except OSError:
        return 0


def listing() -> dict[str, int]:
    """From "name version" to the time of its installation."""
    found = {}
    for folder in FOLDERS:
        with contextlib.suppress(OSError):
            for entry in os.listdir(folder):
                if entry.endswith((".dist-info", ".egg-info")):
                    found[" ".join(os.path.splitext(entry)[0].split("-")[:2])] = stamp(f"{folder}/{entry}")
    return found


class Seen:
    stamps: list[int] = []
    # A prestartup script may run before ours. This file was put in place just before the server started.
    packages = {package: when for package, when in listing().items() if when <= stamp(__file__)}


def changes() -> dict[str, Any]:
    """Since the last call; empty when there are none."""
    stamps = [stamp(folder) for folder in FOLDERS]
    if stamps == Seen.stamps:
        return {}
    before, now = Seen.packages, listing()
    Seen.stamps, Seen.packages = stamps, now
    installed = sorted(package for package, when in now.items() if before.get(package) != when)
    removed = sorted(before.keys() - now.keys())
    return {"installed": installed, "removed": removed} if installed or removed else {}
