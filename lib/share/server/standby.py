"""A server in waiting: imports the libraries that ComfyUI will need, then runs main.py when told to.

The argument names the witness's journal of those libraries. The word comes on stdin, as the JSON of an argv.
"""

import contextlib
import importlib
import json
import os
import runpy
import sys


def import_libraries(listing: str) -> None:
    # ComfyUI sets these before it imports anything that reads them.
    os.environ.update(HF_HUB_DISABLE_TELEMETRY="1", DO_NOT_TRACK="1")
    with open(listing, encoding="utf-8") as file:
        names = json.loads(file.readlines()[-1])["modules"]
    for name in names:
        # One that cannot be imported by itself is left to ComfyUI.
        with contextlib.suppress(Exception):
            importlib.import_module(name)


def main() -> None:
    # The log belongs to the server that is running meanwhile.
    log, null = os.dup(2), os.open(os.devnull, os.O_RDWR)
    os.dup2(null, 1)
    os.dup2(null, 2)
    import_libraries(sys.argv[1])
    sys.argv = json.loads(sys.stdin.readline())
    for stream, source in enumerate((null, log, log)):
        os.dup2(source, stream)
    sys.path[0] = os.path.dirname(sys.argv[0])
    runpy.run_path(sys.argv[0], run_name="__main__")


if __name__ == "__main__":
    main()
