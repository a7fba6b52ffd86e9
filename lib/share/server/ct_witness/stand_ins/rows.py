"""Which row of families.json or parts.json describes a file. ct-hacking(7) has their fields."""

import functools
import json
import re
from pathlib import Path
from typing import Any

import comfy.supported_models

from .stubs import Stub

Row = dict[str, Any]
MERGED = ("network", "shapes", "config")


class NoRow(Exception):
    """Its words follow the file's name."""


@functools.cache
def table(name: str) -> dict[str, Any]:
    return dict(json.loads(Path(__file__).with_name(name).read_text(encoding="utf-8")))


def is_named(row: Row, name: str) -> bool:
    return "if_named" in row and all(re.search(each, name, re.IGNORECASE) for each in row["if_named"])


def changed(row: Row, changes: Row) -> Row:
    """A null takes a dimension or a key away."""
    merged = {part: {**row.get(part, {}), **changes[part]} for part in MERGED if part in changes}
    kept = {part: {key: each for key, each in merged[part].items() if each is not None} for part in merged}
    return {**row, **changes, **kept}


def varied(row: Row, name: str) -> Row:
    return functools.reduce(changed, (each for each in row.get("variants", ()) if is_named(each, name)), row)


def plain_family(key: str) -> Row:
    """One that has no row may be a class of that name, whose constructor knows its sizes."""
    row = table("families.json")["families"].get(key)
    if row is None:
        classes = (each.__name__ for each in comfy.supported_models.models if each.__name__.lower() == key)
        return {"title": key, "class": next(classes, None), "is_learned": True}
    return changed({**plain_family(row["like"]), "variants": ()}, row) if "like" in row else dict(row)


def family_of(stub: Stub) -> Row:
    return varied(plain_family(stub.family), stub.name)


def model_class(row: Row) -> Any:
    """None if this ComfyUI is older than the family."""
    return getattr(comfy.supported_models, row["class"] or "", None)


def vaes_of(family: Row) -> list[Row]:
    rows = table("parts.json")["vae"]
    latent = getattr(getattr(model_class(family), "latent_format", None), "__name__", None)
    by_format = (key for key, row in rows.items() if latent in row.get("formats", ()))
    return [rows[key] for key in family.get("vaes", by_format)]


def part_for(stub: Stub) -> Row:
    """By the file's name, or else by that of the file which is usual in its place, or else by its family."""
    rows = list(table("parts.json").get(stub.kind, {}).values())
    fitting = [
        *(row for name in (stub.name, stub.like) for row in rows if is_named(row, name)),
        *(vaes_of(family_of(stub)) if stub.kind == "vae" else ()),
        *(row for row in rows if stub.family in row.get("families", ())),
        *(row for row in rows if row.get("is_usual")),
    ]
    if not fitting:
        raise NoRow("is of a kind that ct has no stand-in for")
    return varied(fitting[0], stub.name)
