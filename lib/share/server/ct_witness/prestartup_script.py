"""Runs before any pack is imported, and before torch may be."""

import importlib
import importlib.util
import os
import sys
from pathlib import Path

# ComfyUI runs this file outside any package, so the package is loaded by hand, leaving sys.path alone.
spec = importlib.util.spec_from_file_location("ct_witness", Path(__file__).with_name("__init__.py"))
assert spec is not None
sys.modules["ct_witness"] = importlib.util.module_from_spec(spec)
# A process that a node spawns with multiprocessing runs this file again, and has nothing to report.
if "CT_WITNESS_DIR" in os.environ:
    importlib.import_module("ct_witness.start").start()
