"""Networks count on CUDA's autocast to bring their dtypes together. On stand-ins the CPU's does."""

from collections.abc import Callable
from typing import Any

import torch

from ..stand_ins import cuts, wrapping
from . import uses


def initialize(real: Callable[..., None], self: Any, *args: Any, **kwargs: Any) -> None:
    if torch.cuda.is_available() or not uses.may_build_for_one():
        real(self, *args, **kwargs)
        return
    given = wrapping.arguments(real, self, *args, **kwargs)
    if given["device_type"] == "cuda":
        cuts.record("CUDA's autocast ran on the CPU")
        given.update(device_type="cpu", dtype=given["dtype"] or torch.float16)
    # The CPU's can cast to float32 as well, though its constructor switches it off for that.
    is_full = given["device_type"] == "cpu" and given["dtype"] == torch.float32
    real(**{**given, "dtype": None} if is_full else given)
    if is_full:
        self.fast_dtype = torch.float32
