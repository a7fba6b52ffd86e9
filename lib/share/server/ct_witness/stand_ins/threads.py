"""Small tensors gain little from a second thread, and wait long for it when a browser has that core."""

import contextlib
from collections.abc import Iterator

import torch


@contextlib.contextmanager
def only_one() -> Iterator[None]:
    count = torch.get_num_threads()
    torch.set_num_threads(1)
    try:
        yield
    finally:
        torch.set_num_threads(count)
