"""Which stand-ins each node was given, and how far it got with them. lib/judge/own_weights.c reads it."""

import dataclasses
import json
from typing import Any

from ..observing import running
from ..observing.journal import Journal


@dataclasses.dataclass
class Use:
    name: str
    target: str  # its URL, or else its path below ComfyUI's folder
    source: str = "none"  # outline, hub, family or blank, once it has been read
    stage: str = "given"  # then read, loaded and run
    why: str | None = None  # there was no better source
    without_hub: bool = False
    is_exact: bool = False  # all but its numbers is as in the real file
    is_program: bool = False
    misfit: str | None = None  # "raised" or "ignored", if its keys were not those of the network


class Uses:
    """Of the node in hand."""

    prompt_id = node = node_type = inputs = ""
    own: dict[str, Use] = {}
    inherited: dict[str, Use] = {}
    values_built = 0
    seen: dict[str, dict[str, Use]] = {}  # by node, in this prompt
    by_inputs: dict[str, dict[str, Use]] = {}  # for the nodes that a later prompt finds in the cache
    by_type: dict[str, dict[str, Use]] = {}


def tell(node: str, use: Use) -> None:
    Journal.record("weights", node=node, **dataclasses.asdict(use))


def note(use: Use, **changes: Any) -> None:
    use = dataclasses.replace(use, **changes)
    if Journal.is_open and Uses.own.get(use.name) != use:
        Uses.own[use.name] = Uses.by_type.setdefault(Uses.node_type, {})[use.name] = use
        Uses.by_inputs[Uses.inputs] = Uses.own
        tell(Uses.node, use)


def note_given(use: Use) -> None:
    """A node that has read the file before may keep what it read."""
    earlier = Uses.by_type.get(Uses.node_type, {}).get(use.name, use)
    if use.name not in Uses.own:
        note(use if earlier.stage == "given" else dataclasses.replace(earlier, stage="read", misfit=None))


def at_hand() -> list[Use]:
    """The stand-ins that the node may be loading."""
    if not Journal.is_open:
        return []
    return list({**(Uses.inherited if Journal.calling else {}), **Uses.own}.values())


def may_build_for_one() -> bool:
    """A network is often built before its file is read."""
    return bool(at_hand()) or (bool(Journal.calling) and Uses.node_type in Uses.by_type)


def described(node: Any) -> str:
    widgets = {name: each for name, each in node.get("inputs", {}).items() if not running.is_link(each)}
    return json.dumps([node["class_type"], widgets], default=repr)


def enter(graph: Any, node_id: str) -> None:
    if Uses.prompt_id != Journal.prompt_id:
        Uses.prompt_id, Uses.seen = Journal.prompt_id, {}
    node = graph.get_node(node_id)
    Uses.node, Uses.node_type, Uses.inputs = (
        graph.get_real_node_id(node_id),
        node["class_type"],
        described(node),
    )
    Uses.own, Uses.inherited = Uses.seen.setdefault(node_id, {}), {}
    Uses.values_built = 0
    due, reached = [node] if Uses.by_inputs else [], {node_id}
    while due:
        for feeder, _ in filter(running.is_link, due.pop().get("inputs", {}).values()):
            if feeder in reached or not graph.has_node(feeder):
                continue
            reached.add(feeder)
            due.append(graph.get_node(feeder))
            if feeder not in Uses.seen:
                Uses.seen[feeder] = dict(Uses.by_inputs.get(described(due[-1]), {}))
                for use in Uses.seen[feeder].values():
                    tell(graph.get_real_node_id(feeder), use)
            Uses.inherited = {**Uses.seen[feeder], **Uses.inherited}
