"""A loop expands itself, and each round's node ids contain the last round's. Hundreds make ids of 100 kB."""

import zlib
from typing import Any

# The same as in graph/node_id.c.
LONGEST_ID = 100
KEPT_BYTES = 40

ID_FIELDS = ("node", "node_id", "parent", "twin")
MOST_PROGRESS_CHARACTERS = 2**14


def short_id(node_id: Any) -> Any:
    spelt = node_id.encode(errors="replace") if type(node_id) is str else b""
    if len(spelt) <= LONGEST_ID:
        return node_id
    return f"{spelt[:KEPT_BYTES].decode(errors='replace')}~{len(spelt)}-{zlib.crc32(spelt):08x}"


def with_short_ids(details: dict[str, Any]) -> dict[str, Any]:
    short = {key: short_id(value) if key in ID_FIELDS else value for key, value in details.items()}
    if "links" in details:
        short["links"] = [[short_id(source), slot] for source, slot in details["links"]]
    return short


def is_oversized_progress(event: Any, data: dict[str, Any]) -> bool:
    """Each lists every node so far. In a long loop, sending them holds the server up for minutes."""
    nodes = data.get("nodes") if event == "progress_state" else None
    return type(nodes) is dict and sum(len(str(node_id)) for node_id in nodes) > MOST_PROGRESS_CHARACTERS
