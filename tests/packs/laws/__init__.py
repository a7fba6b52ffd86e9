"""Nodes that break one law or fail on one kind of input, beside healthy ones that look alike."""

import copy
import hashlib
import random
import time
from pathlib import Path

import torch

NODE_CLASS_MAPPINGS = {}
WEB_DIRECTORY = "web"
IMAGE, MASK, MODEL, LATENT, TEXT = ("IMAGE",), ("MASK",), ("MODEL",), ("LATENT",), ("STRING",)
SEED = ("INT", {"default": 0, "min": 0, "max": 2**32 - 1})
STRENGTH = ("FLOAT", {"default": 0.5, "min": 0.0, "max": 1.0})
DEVICE = (["cpu", "gpu"],)
seen_models = []


def node(name, returns, /, optional=None, members=None, **required):
    def register(function):
        groups = {"required": required, "optional": optional or {}}
        usual = {"INPUT_TYPES": classmethod(lambda cls: groups), "FUNCTION": "run", "CATEGORY": "laws"}
        usual |= {"RETURN_TYPES": returns, "run": staticmethod(function)}
        NODE_CLASS_MAPPINGS[name] = type(name, (), usual | (members or {}))
        return function

    return register


def register_class(node_class):
    NODE_CLASS_MAPPINGS[node_class.__name__] = node_class
    return node_class


@node("Moods", TEXT, seed=SEED)
def moods(seed):
    return (f"mood {random.random()}",)


@node("SeededMoods", TEXT, seed=SEED)
def seeded_moods(seed):
    return (f"mood {random.Random(seed or None).random()}",)


@node("Timed", IMAGE + TEXT, image=IMAGE, seed=SEED)
def timed(image, seed):
    return (image / (1 + seed), f"done at {time.time()}")


@node("Clock", TEXT)
def clock():
    return (str(time.time()),)


@node("Speckle", IMAGE, image=IMAGE)
def speckle(image):
    return (image * torch.rand_like(image),)


@node("BrightParts", MASK, image=IMAGE)
def bright_parts(image):
    return ((image[:1].mean(-1) > 0.5).float(),)


@node("Negatives", IMAGE, image=IMAGE)
def negatives(image):
    return (torch.stack([1 - image[0] for _ in image]),)


@node("Sheet", IMAGE, image=IMAGE)
def sheet(image):
    return (torch.cat(list(image), 1)[None],)


@node("Take", IMAGE, image=IMAGE, index=("INT", {"default": 0, "min": 0, "max": 64}))
def take(image, index):
    return (image[min(index, len(image) - 1)][None],)


@node("Backwards", IMAGE, image=IMAGE)
def backwards(image):
    return (image.flip(0),)


def convolutions(model):
    return [(name, each) for name, each in model.model.named_modules() if isinstance(each, torch.nn.Conv2d)]


@node("WrapEdges", MODEL, model=MODEL)
def wrap_edges(model):
    model = model.clone()
    for _, layer in convolutions(model):
        layer.padding_mode = "circular"
    return (model,)


@node("WrapEdgesByPatch", MODEL, model=MODEL)
def wrap_edges_by_patch(model):
    model = model.clone()
    for name, _ in convolutions(model):
        model.add_object_patch(f"{name}.padding_mode", "circular")
    return (model,)


def after_guidance(model, function):
    model = model.clone()
    model.set_model_sampler_post_cfg_function(function)
    return (model,)


@node("Fade", MODEL, model=MODEL)
def fade(model):
    steps = []

    def dim(args):
        steps.append(args["sigma"])
        return args["denoised"] / (1 + len(steps))

    return after_guidance(model, dim)


@node("Boost", MODEL, model=MODEL, strength=STRENGTH)
def boost(model, strength):
    def scale(args):
        args["denoised"].mul(1 + strength)
        return args["denoised"]

    return after_guidance(model, scale)


@node("RealBoost", MODEL, model=MODEL, strength=STRENGTH)
def real_boost(model, strength):
    return after_guidance(model, lambda args: args["denoised"] * (1 + strength))


@node("KleinBoost", MODEL, model=MODEL)
def klein_boost(model):
    assert model.model.latent_format.latent_channels == 128
    return after_guidance(model, lambda args: args["denoised"] * 2)


@node("Describe", TEXT, clip=("CLIP",))
def describe(clip):
    seen_models.append(clip)
    return (type(clip).__name__,)


@node("DescribeAndForget", TEXT, clip=("CLIP",))
def describe_and_forget(clip):
    return (type(copy.copy(clip)).__name__,)


@register_class
class Shout:
    RETURN_TYPES, FUNCTION = TEXT, "run"

    @classmethod
    def INPUT_TYPES(cls):
        return {"required": {"words": ("STRING", {"default": "hello"})}}

    @classmethod
    def IS_CHANGED(cls, words):
        return float("nan")

    def run(self, words):
        return (words.upper(),)


@register_class
class Today(Shout):
    def run(self, words):
        return (time.strftime("%Y"),)


@node("ReadText", TEXT, text_path=("STRING",))
def read_text(text_path):
    return (Path(text_path).read_text(encoding="utf-8"),)


def digest(cls, text_path):
    return hashlib.sha1(Path(text_path).read_bytes()).hexdigest() + str(Path(text_path).stat().st_mtime_ns)


node("RereadText", TEXT, text_path=("STRING",), members={"IS_CHANGED": classmethod(digest)})(read_text)


@node("Harden", MASK, device=DEVICE, optional={"mask": MASK})
def harden(device, mask=None):
    mask = torch.ones(1, 8, 8) if mask is None else mask
    return ((mask > (0.5 if device == "gpu" else 0)).float(),)


@node("Soften", IMAGE, image=IMAGE, device=DEVICE, chunk_size=("INT", {"default": 8, "min": 1}))
def soften(image, device, chunk_size):
    if device == "gpu":
        return (torch.cat([part * 0.5 for part in image.split(chunk_size)]),)
    return (image / 2,)


@node("Stretch", IMAGE, image=IMAGE, chunk_size=("INT", {"default": 8, "min": 1}))
def stretch(image, chunk_size):
    return (torch.cat([1 - part for part in image.split(chunk_size)[:1]]),)


@node("Vignette", LATENT, latent=LATENT)
def vignette(latent):
    _, _, height, _ = latent["samples"].shape
    return ({"samples": latent["samples"] * torch.ones(height, 1)},)


@node("TrimToMask", MASK, mask=MASK)
def trim_to_mask(mask):
    rows = mask.amax((0, 2)).nonzero()
    return (mask[:, rows.min() :],)


@node("CutOut", IMAGE, image=IMAGE, mask=MASK)
def cut_out(image, mask):
    return (image * mask[..., None],)


@node("CutEachOut", IMAGE, image=IMAGE, mask=MASK)
def cut_each_out(image, mask):
    mask = torch.nn.functional.interpolate(mask[:, None], image.shape[1:3])
    return (torch.stack([picture * mask[index].movedim(0, -1) for index, picture in enumerate(image)]),)


@node("Blur", MASK, mask=MASK, rounds=("BOOLEAN", {"default": True}))
def blur(mask, rounds):
    if rounds:
        mask = mask.round().float()
    return (torch.conv2d(mask[:, None], torch.ones(1, 1, 3, 3) / 9, padding=1)[:, 0],)


@node("Frame", IMAGE, image=IMAGE, framed=("BOOLEAN",), style=(["plain", "double"],))
def frame(image, framed, style):
    if framed:
        return (image * {"plain": 0.5}[style],)
    return (image,)


@node(
    "Grade", TEXT, marks=("INT", {"default": 0, "min": 0, "max": 1000}), colour=("STRING", {"default": "red"})
)
def grade(marks, colour):
    if colour.startswith("#"):
        return (str(int(colour[1:], 16)),)
    if marks * marks == 2:
        return (torch.zeros(1, 1, 1),)
    if marks == 7:
        return (str(marks / 0),)
    return (colour,)


LEVEL = ("FLOAT", {"default": 1.0, "min": 0.0, "max": 2.0})


@node("Mix", TEXT, red=LEVEL, green=LEVEL, blue=LEVEL)
def mix(red, green, blue):
    return (str(red / green + blue),)


@node("Words", TEXT, word=([f"word {number}" for number in range(300)],))
def words(word):
    return (word,)


@node("Points", TEXT, points=("STRING", {"default": "1,2"}))
def points(points):
    return (str(sum(map(int, points.split(",")))),)


def never_called():
    from .used_later import later

    return later
