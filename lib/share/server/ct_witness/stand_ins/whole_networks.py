"""A network that no rule makes small, such as a detector. It skips blocks, and may not take long."""

import time
from typing import Any

from ..observing.journal import Journal
from . import blocks
from .refusals import TooMuchWork

MOST_SECONDS = 30


def refuse_more_work(module: Any, inputs: Any) -> None:
    if Journal.is_open and time.monotonic() > Journal.node_since + MOST_SECONDS:
        raise TooMuchWork("smaller sizes or fewer frames, since its network runs whole on a stand-in")


def cut_short(network: Any) -> None:
    blocks.shorten_rows(network, is_patchable=False)
    for module in network.modules():
        if next(module.children(), None) is not None:
            module.register_forward_pre_hook(refuse_more_work)
