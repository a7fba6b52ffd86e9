"""Switches the simulation on, for good and in every thread."""

import os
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


def follow_into_threads() -> None:
    """A mode belongs to the thread that entered it."""
    thread: Any = threading.Thread
    run = thread._bootstrap_inner

    def run_on_card(self: Any) -> None:
        with operations.Card():
            run(self)

    thread._bootstrap_inner = run_on_card


def simulate() -> None:
    os.environ["TORCHDYNAMO_DISABLE"] = "1"  # torch.compile would make kernels for a real card
    answers.install()
    torch.serialization.register_package(
        BEFORE_TORCHS_OWN, lambda storage: str(memory.CARD) if memory.MARK in vars(storage) else None, restore
    )
    # TorchScript runs past any mode.
    for program in (torch._C.ScriptFunction, torch._C.ScriptMethod):
        program.__call__ = torch.overrides.wrap_torch_function(lambda *args, **kwargs: args)(program.__call__)
    follow_into_threads()
    operations.Card().__enter__()
