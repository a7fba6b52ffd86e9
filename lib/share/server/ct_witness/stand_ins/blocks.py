"""Of a row of like blocks without weights, only the first two and the last run. They all have one code."""

import itertools
from collections.abc import Callable
from typing import Any

import torch

from . import cuts
from .overriding import override
from .weights import Weight

SEEN = "_ct_blocks_seen"
SHORTEST_ROW = 5
FIRST_BLOCKS = 2  # some networks alternate between two ways


class Skipping:
    has_happened = False  # in this prompt
    is_off = False  # in this prompt, which repeats a case that failed
    is_off_next = False


class Row:
    def __init__(self, length: int) -> None:
        self.length = length
        self.last: tuple[Any, Any] | None = None  # the shapes that the block before took, and its result

    def forward(self, position: int, real: Callable[..., Any], *args: Any, **kwargs: Any) -> Any:
        shapes = [each.shape for each in (*args, *kwargs.values()) if torch.is_tensor(each)]
        is_last = position == self.length - 1
        is_spare = position >= FIRST_BLOCKS and not is_last and not Skipping.is_off
        if is_spare and self.last and self.last[0] == shapes:
            Skipping.has_happened = True
            cuts.record(f"{FIRST_BLOCKS + 1} of {self.length} like blocks ran")
            return self.last[1]
        result = real(*args, **kwargs)
        self.last = None if is_last else (shapes, result)
        return result


def may_be_skipped(block: Any, is_patchable: bool) -> bool:
    if (is_patchable and type(block).__module__.startswith("comfy.")) or "forward" in vars(block):
        return False
    return next(block.children(), None) is not None and any(isinstance(p, Weight) for p in block.parameters())


def shorten_rows(network: Any, is_patchable: bool = True) -> None:
    """Packs patch the blocks of ComfyUI's diffusion models and encoders by their numbers."""
    for module in network.modules():
        is_new, vars(module)[SEEN] = SEEN not in vars(module), True
        if is_new and isinstance(module, (torch.nn.ModuleList, torch.nn.Sequential)):
            for _, alike in itertools.groupby(module, key=repr) if len(module) >= SHORTEST_ROW else ():
                row = list(alike)
                if len(set(map(id, row))) >= SHORTEST_ROW and all(
                    may_be_skipped(each, is_patchable) for each in row
                ):
                    shared = Row(len(row))
                    for position, block in enumerate(row):
                        override(block, "forward", shared.forward, position)
