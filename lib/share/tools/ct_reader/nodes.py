"""A pack's nodes, found as ComfyUI's loader would, and described as /object_info would."""

from typing import Any

from .expressions import PLAIN, TooLong
from .statements import Reader
from .values import Foreign, Object, Scope, Table, Unknown, exactly

V3_WIDGETS = {"Int": "INT", "Float": "FLOAT", "String": "STRING", "Boolean": "BOOLEAN", "Color": "COLOR"}
V3_WIDGETS |= {"Combo": "COMBO", "MultiCombo": "COMBO", "DynamicCombo": "COMFY_DYNAMICCOMBO_V3"}


def place(unknown: Unknown | None) -> dict[str, Any] | None:
    return {"file": unknown.file, "line": unknown.line} if unknown else None


def plain_options(table: Any) -> dict[str, Any]:
    """An option that is computed counts as set."""
    options = table.values if isinstance(table, Table) else {}
    return {k: v if isinstance(v, PLAIN) else True for k, v in options.items() if isinstance(k, str)}


def v1_input(spec: Any) -> list[Any]:
    kind, options = [*(exactly(spec) or []), None, None][:2]
    if isinstance(kind, Foreign) and ".IO." in f".{kind.name}":
        kind = kind.name.rpartition(".")[2]
    return [
        "COMBO" if isinstance(kind, Table) else kind if isinstance(kind, str) else None,
        plain_options(options),
    ]


def v1_inputs(types: Any) -> dict[str, Any] | None:
    if not isinstance(types, Table) or exactly(types) is None:
        return None
    groups = {group: types.values[group] for group in ("required", "optional") if group in types.values}
    if any(exactly(table) is None for table in groups.values()):
        return None
    return {g: {str(name): v1_input(spec) for name, spec in t.values.items()} for g, t in groups.items()}


def argument(call: Any, name: str) -> Any:
    fields = call.fields if isinstance(call, Foreign) else None
    return fields.values.get(name) if fields else None


def v3_inputs(schema: Any) -> dict[str, Any] | None:
    inputs = exactly(argument(schema, "inputs"))
    groups: dict[str, Any] = {"required": {}, "optional": {}}
    for call in inputs or []:
        if not isinstance(name := argument(call, "id"), str):
            return None
        options = plain_options(call.arguments)
        options["forceInput"] = options.get("force_input")
        kind = V3_WIDGETS.get(["", *call.name.split(".")][-2])
        groups["optional" if options.get("optional") else "required"][name] = [kind, options]
    return None if inputs is None else groups


def v3_nodes(reader: Reader, entrypoint: Any) -> Table:
    mapping = Table(())

    def register(node: Any) -> None:
        name = argument(reader.call(reader.attribute(node, "define_schema"), []), "node_id")
        mapping.put(name if isinstance(name, str) else reader.unknown(name, node), node, reader.doubts)

    reader.each(reader.call(reader.attribute(reader.call(entrypoint, []), "get_node_list"), []), register)
    return mapping


def find_mapping(reader: Reader, pack: Scope) -> Table:
    mapping = pack.names.values.get("NODE_CLASS_MAPPINGS")
    if isinstance(mapping, Table):
        return mapping
    if mapping is not None:
        return Table((), gap=mapping if isinstance(mapping, Unknown) else reader.unknown())
    if "comfy_entrypoint" in pack.names.values:
        return v3_nodes(reader, pack.names.values["comfy_entrypoint"])
    return Table((), gap=pack.names.gap)


def describe_node(reader: Reader, node: Any) -> dict[str, Any] | None:
    if isinstance(node, Object) and node.holder("define_schema"):
        return v3_inputs(reader.call(reader.attribute(node, "define_schema"), []))
    return v1_inputs(reader.call(reader.attribute(node, "INPUT_TYPES"), []))


def describe_pack(reader: Reader) -> dict[str, Any]:
    """gap is where further nodes may come from, and a node's condition what decides whether it registers."""
    try:
        pack = reader.load(())
        mapping = find_mapping(reader, pack)
        gap = mapping.gap or reader.unseen
        nodes = {
            name: {
                "condition": place(next(iter(mapping.doubts[name]), None)),
                "input": describe_node(reader, node),
            }
            for name, node in list(mapping.values.items())
            if isinstance(name, str)
        }
    except (TooLong, RecursionError):
        return {"nodes": {}, "gap": place(reader.unknown())}
    return {"nodes": nodes, "gap": place(gap)}
