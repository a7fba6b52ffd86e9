"""A ControlNet. It is cut as the stand-in that it steers, and not at all beside a real model."""

from collections.abc import Callable
from typing import Any

from . import building, steps
from .overriding import override
from .shrinking import Shrinking


def forward(real: Callable[..., Any], *args: Any, **inputs: Any) -> Any:
    sampling = steps.CURRENT.get()
    if sampling is None or args:
        return real(*args, **inputs)
    sampling.has_small_control = True
    if not sampling.is_real:
        return {}
    return real(**Shrinking(sampling.limits, [inputs["x"]], inputs["context"]).of_inputs(inputs))


def cut_short(control: Any) -> None:
    if building.is_stand_in(network := getattr(control, "control_model", None)):
        override(network, "forward", forward)
