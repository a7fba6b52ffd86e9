"""The files that ct-supply writes in place of models, and the state dicts that they load as."""

import json
from typing import Any, NamedTuple

import torch

KEY = "ct_stand_in"
START = b'{"__metadata__":{"ct_stand_in":'
LONGEST_HEADER = 8192


class Stub(NamedTuple):
    kind: str
    family: str
    name: str

    def is_named(self, parts: list[str]) -> bool:
        return any(part in self.name.lower() for part in parts)

    def state_dict(self) -> dict[str, Any]:
        """The stub as a tensor, which survives what loaders do to a state dict on its way to the model."""
        return {KEY: torch.tensor(list(json.dumps(self).encode()), dtype=torch.uint8)}


def in_file(path: Any) -> Stub | None:
    try:
        with open(path, "rb") as file:
            length, header = int.from_bytes(file.read(8), "little"), file.read(LONGEST_HEADER)
    except (OSError, TypeError, ValueError):  # ComfyUI's loader will say so in its own words
        return None
    if not header.startswith(START):
        return None
    metadata = json.loads(header[:length])["__metadata__"]
    return Stub(metadata[KEY], metadata["family"], metadata["name"])


def in_state_dict(state: Any) -> Stub | None:
    if isinstance(state, dict) and KEY in state:
        return Stub(*json.loads(bytes(int(byte) for byte in state[KEY].tolist())))
    return None
