"""The outline of a family's file, for when there is no true one.

It may be short: only the keys and shapes by which ComfyUI's loader tells what to build.
"""

import functools
import json
import re
from typing import Any

import comfy.model_detection
import torch

from . import building, rows, vocabularies
from .refusals import StandInUnfit
from .rows import Row
from .stubs import Stub

Shapes = dict[str, Any]  # a list of lengths, or the name of a vocabulary
COUNTED = re.compile(r"\{(\d+)\}")


def listed(row: Row) -> Shapes:
    """ "blocks.{3}.weight" stands for three keys."""
    shapes = {}
    for key, shape in row.get("shapes", {}).items():
        counted = COUNTED.search(key)
        for number in range(int(counted[1]) if counted else 1):
            shapes[COUNTED.sub(str(number), key)] = shape
    return shapes


@functools.cache
def constructed(model_class: Any, dimensions: str) -> Shapes:
    config = comfy.model_detection.model_config_from_unet_config(
        {**model_class.unet_config, **json.loads(dimensions)}
    )
    if config is None:
        raise StandInUnfit(f"ComfyUI does not recognize the stand-in for {model_class.__name__}")
    config.set_inference_dtype(torch.float32, None)
    with building.without_weights(Stub()):
        network = config.get_model({}, device=building.DEVICE).diffusion_model
    return {key: tensor.shape for key, tensor in network.state_dict().items()}


def of_network(row: Row) -> Shapes:
    if not row["class"]:
        raise rows.NoRow("is of a family that ct has no stand-in for")
    if not (model_class := rows.model_class(row)):
        raise rows.NoRow(f"needs a ComfyUI that knows {row.get('title', row['class'])}")
    try:
        return listed(row) or constructed(model_class, json.dumps(row.get("network", {})))
    except Exception:
        if row.get("is_learned"):  # its constructor has no defaults
            raise rows.NoRow("is of a family that ct has no stand-in for") from None
        raise


def prefixed(prefix: str, shapes: Shapes) -> Shapes:
    return {prefix + key: shape for key, shape in shapes.items()}


def of_checkpoint(family: Row) -> tuple[Shapes, Any]:
    network, model_class, vaes = of_network(family), rows.model_class(family), rows.vaes_of(family)
    # Any key there makes ComfyUI build the family's text encoder.
    shapes = dict(family.get("checkpoint", {model_class.text_encoder_key_prefix[0] + "logit_scale": [1]}))
    config = dict(family.get("config", {}))
    for vae in vaes:
        shapes.update(prefixed(model_class.vae_key_prefix[0] if vae is vaes[0] else "", listed(vae)))
        config.update(vae.get("config", {}))
    # ComfyUI takes a prefix for the network's only if several keys have it.
    prefix = "model.diffusion_model." if len(network) > 5 else "model."
    return {**prefixed(prefix, network), **shapes}, config


def shapes_and_config(stub: Stub) -> tuple[Shapes, Any]:
    if stub.kind == "checkpoint":
        return of_checkpoint(rows.family_of(stub))
    row = rows.family_of(stub) if stub.kind == "diffusion_model" else rows.part_for(stub)
    shapes = of_network(row) if "class" in row else listed(row)
    steered = of_network(rows.plain_family(stub.family)) if row.get("with_network") else {}
    return {**steered, **shapes}, row.get("config")


def read(stub: Stub) -> tuple[dict[str, Any], Any]:
    """Its state dict and metadata. A LoRA has no keys: lora.py chooses what it changes."""
    shapes, config = ({}, None) if stub.kind == "lora" else shapes_and_config(stub)
    state = {
        key: vocabularies.made_up(shape) if isinstance(shape, str) else building.placeholder(stub, shape)
        for key, shape in shapes.items()
    }
    return {**state, **stub.state_dict()}, {"config": json.dumps(config)} if config else {}
