"""A server in waiting: imports the libraries that ComfyUI will need, then runs main.py when told to.

The argument names a file that lists the libraries. The word comes on stdin, as the JSON of an argv.
"""

import contextlib
import gc
import importlib
import json
import os
import runpy
import sys


def keep_transformers_index() -> None:
    """With this copy of the witness, which then makes way for the one among the packs."""
    usual, sys.dont_write_bytecode = sys.dont_write_bytecode, True
    importlib.import_module("ct_witness.transformers_index").keep()
    sys.dont_write_bytecode = usual
    for name in [name for name in sys.modules if name.startswith("ct_witness")]:
        del sys.modules[name]


def import_libraries(listing: str) -> None:
    # ComfyUI sets these before it imports anything that reads them.
    os.environ.update(HF_HUB_DISABLE_TELEMETRY="1", DO_NOT_TRACK="1")
    with open(listing, encoding="utf-8") as file:
        names = json.load(file)
    gc.disable()
    for name in names:
        # One that cannot be imported by itself is left to ComfyUI.
        with contextlib.suppress(Exception):
            importlib.import_module(name)
    gc.freeze()
    gc.enable()


def main() -> None:
    # The log belongs to the server that is running meanwhile.
    log, null = os.dup(2), os.open(os.devnull, os.O_RDWR)
    os.dup2(null, 1)
    os.dup2(null, 2)
    keep_transformers_index()
    import_libraries(sys.argv[1])
    sys.argv = json.loads(sys.stdin.readline())
    for stream, source in enumerate((null, log, log)):
        os.dup2(source, stream)
    sys.path[0] = os.path.dirname(sys.argv[0])
    runpy.run_path(sys.argv[0], run_name="__main__")


if __name__ == "__main__":
    main()
