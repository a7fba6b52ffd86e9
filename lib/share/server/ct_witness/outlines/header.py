"""What the readers of the three formats share."""

import math
import os
import re
import struct
from collections.abc import Iterable
from typing import Any, BinaryIO

from .text import Refused, Tensor

LARGEST = 100 * 2**20  # as in safetensors
LARGEST_SETTING = 8192
LARGEST_TOKENIZER = 32 * 2**20
TOKENIZER = re.compile("spiece|tekken|tokenizer|vocab")
LEARNED = re.compile("weight|bias|scale|zero|running_|num_batches|exp_avg|(alpha|beta|gamma|step)$")
SCHEDULE = re.compile("alphas|betas|sigmas|posterior|mean|std|freq")


class Header:
    """The start of a file, of which no more than the limit is read."""

    def __init__(self, file: BinaryIO) -> None:
        self.file, self.size = file, file.seek(0, os.SEEK_END)
        file.seek(0)

    def expect(self, end: int) -> None:
        if end > self.size:
            raise Refused(f"is cut short: it has {self.size} bytes, and needs at least {end}")

    def read(self, count: int) -> bytes:
        if self.file.tell() + count > LARGEST or count < 0:
            raise Refused(f"has a header of more than {LARGEST >> 20} MiB")
        self.expect(self.file.tell() + count)
        return self.file.read(count)

    def readline(self) -> bytes:
        return self.file.readline(LARGEST_SETTING)

    def number(self, code: str) -> Any:
        return struct.unpack(f"<{code}", self.read(struct.calcsize(code)))[0]

    def keep_settings(self, tensors: Iterable[tuple[int, Tensor]]) -> None:
        """In the file's order, since a remote one is read in blocks."""
        for offset, tensor in sorted(tensors, key=lambda each: each[0]):
            self.expect(offset + tensor.size())
            self.file.seek(offset)
            tensor.data = self.file.read(tensor.size())


def holds_settings(name: Any, tensor: Tensor) -> bool:
    """A schedule, a tokenizer or a mark of quantisation, which a loader needs as it is."""
    last = str(name).rpartition(".")[2]
    if tensor.dtype == "uint8" and len(tensor.shape) == 1 and TOKENIZER.search(last):
        return tensor.size() <= LARGEST_TOKENIZER
    if tensor.size() > LARGEST_SETTING or LEARNED.search(last):
        return False
    return "float" not in tensor.dtype or math.prod(tensor.shape) <= 4 or bool(SCHEDULE.search(last))
