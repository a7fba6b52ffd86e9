"""Keeps secrets out of the journals, which lie in the run directory. ct-serve says what they are."""

import json
import os
from typing import Any


def read_masks() -> list[tuple[str, str]]:
    """Each spelling of a secret with its mask, the longest first."""
    if "CT_WITNESS_MASKS" not in os.environ:
        return []
    descriptor = int(os.environ.pop("CT_WITNESS_MASKS"))
    masks = json.loads(os.pread(descriptor, os.fstat(descriptor).st_size, 0))
    os.close(descriptor)
    return sorted(masks.items(), key=lambda pair: -len(pair[0]))


MASKS = read_masks()


def masked(value: Any) -> Any:
    if isinstance(value, dict):
        return {masked(key): masked(member) for key, member in value.items()}
    if isinstance(value, list):
        return [masked(item) for item in value]
    if isinstance(value, str):
        for spelling, mask in MASKS:
            value = value.replace(spelling, mask)
    return value


def masked_json(text: str) -> str:
    return json.dumps(masked(json.loads(text))) if MASKS else text
