"""Puts a Python that the guarded server starts, as multiprocessing does, under the same guard."""

import importlib.machinery
import importlib.util
import json
import os
import sys
from pathlib import Path

HERE = Path(__file__).parent


def run(spec: importlib.machinery.ModuleSpec | None) -> None:
    if spec and spec.loader:
        module = importlib.util.module_from_spec(spec)
        sys.modules.setdefault(spec.name, module)
        spec.loader.exec_module(module)


sys.path.remove(str(HERE))
run(importlib.util.spec_from_file_location("ct_guarding", HERE.parent / "__init__.py"))
importlib.import_module("ct_guarding.guard").switch_on(json.loads(os.environ["CT_GUARD"]))
# This module stands in front of any that the environment has.
run(importlib.machinery.PathFinder.find_spec(__name__))
