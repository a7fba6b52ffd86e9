"""Compile the files named on stdin, each followed by a NUL, and run none of them.

Prints {version, errors: [{file, line, message}], decoded: {file: text}}; decoded holds the files
that Python does not read as UTF-8.
"""

import gc
import importlib.util
import json
import os
import platform
import sys
import warnings


def main() -> None:
    errors, decoded = [], {}
    warnings.simplefilter("ignore")
    gc.disable()
    for name in map(os.fsdecode, sys.stdin.buffer.read().split(b"\0")[:-1]):
        try:
            with open(name, "rb") as file:
                source = file.read()
            compile(source, name, "exec", dont_inherit=True)
        except (SyntaxError, ValueError, RecursionError, MemoryError, OSError) as error:
            message = getattr(error, "msg", None) or str(error) or type(error).__name__
            errors.append({"file": name, "line": getattr(error, "lineno", 0), "message": message})
            continue
        try:
            text = importlib.util.decode_source(source)
        except (SyntaxError, UnicodeError):  # the compiler lets stray bytes in a comment pass
            continue
        if text != source.decode("utf-8-sig", "replace").replace("\r\n", "\n"):
            decoded[name] = text
    print(json.dumps({"version": platform.python_version(), "errors": errors, "decoded": decoded}))


main()
