"""Spares a server of the smoke level work that checks nothing."""

import contextlib
import sys
from typing import Any


def skip_printing_tensors() -> None:
    """PreviewAny only gives a case its output, and writing tensors out can take longer than the node did."""
    with contextlib.suppress(KeyError, AttributeError):
        preview = sys.modules["nodes"].NODE_CLASS_MAPPINGS["PreviewAny"]
        show = preview.main

        def show_briefly(self: Any, source: Any = None) -> Any:
            return show(self, source if isinstance(source, str | int | float) else type(source).__name__)

        preview.main = show_briefly


def use_half_of_the_threads() -> None:
    """Two servers that each took every core would only wait for each other."""
    torch = sys.modules["torch"]
    torch.set_num_threads(max(1, torch.get_num_threads() // 2))
