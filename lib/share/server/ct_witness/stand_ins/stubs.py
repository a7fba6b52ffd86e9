"""The small files that lie in place of models, and the state dicts that they load as."""

import json
import os
from typing import Any, NamedTuple

import torch

KEY = "ct_stand_in"
START = b'{"__metadata__":{"ct_stand_in":'
LONGEST_HEADER = 16384
SMOKE = "ct-smoke"  # how the names of smoke's own begin


class Stub(NamedTuple):
    kind: str = "own"
    family: str = ""  # only of a kind that ComfyUI's loaders read
    name: str = ""
    like: str = ""  # the name of the file that ComfyUI's templates have in its place
    url: str = ""
    outline: str = ""
    is_offered: bool = False  # by ct, and so perhaps no file for this pack

    def to_bytes(self) -> bytes:
        """As lib/run/stub.c writes it: a safetensors file with no tensors."""
        fields = {KEY: self.kind, **{name: str(value) for name, value in self._asdict().items() if value}}
        header = json.dumps({"__metadata__": fields}, separators=(",", ":")).encode()
        return len(header).to_bytes(8, "little") + header

    def state_dict(self) -> dict[str, Any]:
        """The stub as a tensor, which survives what loaders do to a state dict on its way to the model."""
        return {KEY: torch.tensor(list(json.dumps(self).encode()), dtype=torch.uint8)}


def start_of(file: Any) -> Any:
    if not isinstance(file, (str, os.PathLike)):
        position, start = file.tell(), file.read(LONGEST_HEADER)
        file.seek(position)
        return start
    with open(file, "rb") as opened:
        return opened.read(LONGEST_HEADER)


def in_file(file: Any) -> Stub | None:
    """By its path, or open."""
    try:
        start = start_of(file) if hasattr(file, "seek") or os.path.isfile(file) else b""
        if not start.startswith(START, 8):
            return None
        metadata = json.loads(start[8:])["__metadata__"]
    except (OSError, TypeError, ValueError, AttributeError):  # the loader will say so in its own words
        return None
    return Stub(metadata[KEY], **{name: metadata[name] for name in Stub._fields[1:] if name in metadata})


def in_state_dict(state: Any) -> Stub | None:
    if isinstance(state, dict) and KEY in state:
        return Stub(*json.loads(bytes(int(byte) for byte in state[KEY].tolist())))
    return None
