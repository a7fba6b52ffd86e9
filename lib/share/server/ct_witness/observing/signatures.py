"""Which of ComfyUI's private functions still have the parameters that our wrappers read."""

import functools
import inspect
import sys
from collections.abc import Callable
from typing import Any

NEEDED = {
    "PromptExecutor.execute": ["prompt_id"],
    "execute": ["dynprompt", "caches", "current_item"],
    "get_output_data": ["execution_block_cb"],
    "get_output_from_returns": ["return_values"],
    "merge_result_data": ["results"],
    "_async_map_node_over_list": ["unique_id", "obj", "input_data_all", "func"],
}


class Hooks:
    """Made before packs can patch these functions."""

    def __init__(self, execution: Any) -> None:
        self.parameters: dict[str, list[str]] = {}
        for path, needed in NEEDED.items():
            try:
                function: Any = functools.reduce(getattr, path.split("."), execution)
                names = list(inspect.signature(function).parameters)
            except (AttributeError, TypeError):
                continue
            if set(needed) <= set(names):
                self.parameters[path] = names

    def fit(self, path: str) -> bool:
        return path in self.parameters

    def unfit(self) -> list[str]:
        unfit = [f"execution.{path}" for path in NEEDED if not self.fit(path)]
        # The guard and the protection of models wrap this one.
        module, writer = sys.modules.get("torch.serialization"), "_open_zipfile_writer"
        return [*unfit, f"torch.serialization.{writer}"] if module and not hasattr(module, writer) else unfit

    def reader(self, path: str) -> Callable[[tuple[Any, ...], dict[str, Any]], dict[str, Any]]:
        """Gives the arguments of a call by name."""
        return lambda args, kwargs: {**dict(zip(self.parameters[path], args, strict=False)), **kwargs}
