"""Switches the simulation on, for good and in every thread."""

import functools
import threading
from typing import Any

import torch

from . import answers, memory, operations

BEFORE_TORCHS_OWN = 1


def restore(storage: Any, location: str) -> Any:
    """For torch.load."""
    if not memory.is_card(location):
        return None
    memory.mark(storage, storage.nbytes())
    return storage


def follow_into(owner: Any, name: str) -> None:
    real = getattr(owner, name)

    def with_card(*args: Any, **kwargs: Any) -> Any:
        with operations.Card():
            return real(*args, **kwargs)

    setattr(owner, name, with_card)


def without_compiling(real: Any) -> Any:
    """It would make kernels for a real card. Setting the stance takes seconds, so it waits."""

    @functools.wraps(real)
    def compile(*args: Any, **kwargs: Any) -> Any:
        torch.compiler.set_stance("force_eager")
        return real(*args, **kwargs)

    return compile


def simulate() -> None:
    torch.compile = without_compiling(torch.compile)
    answers.install()
    torch.serialization.register_package(
        BEFORE_TORCHS_OWN, lambda storage: str(memory.CARD) if memory.MARK in vars(storage) else None, restore
    )
    # TorchScript runs past any mode.
    for program in (torch._C.ScriptFunction, torch._C.ScriptMethod):
        program.__call__ = torch.overrides.wrap_torch_function(lambda *args, **kwargs: args)(program.__call__)
    # A mode belongs to the thread that entered it, and is off within a call that it handles.
    follow_into(threading.Thread, "_bootstrap_inner")
    follow_into(torch.autograd, "_engine_run_backward")
    operations.Card().__enter__()
