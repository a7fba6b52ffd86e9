"""Nodes with one defect or one healthy oddity each. EXPECT.tsv has what the smoke level makes of them."""

import ast
import contextlib
import ctypes
import functools
import itertools
import json
import os
import signal
import sqlite3
import subprocess
import threading
import time
from pathlib import Path

import comfy.utils
import folder_paths
import numpy as np
import torch
from comfy_api.latest import io
from comfy_execution.graph_utils import ExecutionBlocker
from PIL import Image, ImageOps

NODE_CLASS_MAPPINGS = {}
IMAGE, MODEL = ("IMAGE",), ("MODEL",)
KEY_AT_IMPORT = os.environ.get("SMOKE_API_KEY")
SETTINGS = Path(__file__).with_name("settings.txt")
DATABASE = Path(__file__).with_name("history.db")
LOCK = threading.Lock()
spoilt = []

with contextlib.closing(sqlite3.connect(DATABASE)) as created:
    created.execute("create table if not exists history(star)")


def node(name, returns=IMAGE, /, optional=None, hidden=None, members=None, **required):
    def register(function):
        groups = {"required": required, "optional": optional or {}, "hidden": hidden or {}}
        usual = {"INPUT_TYPES": classmethod(lambda cls: groups), "FUNCTION": "run", "CATEGORY": "smoke"}
        usual |= {"RETURN_TYPES": returns, "OUTPUT_NODE": not returns, "run": staticmethod(function)}
        NODE_CLASS_MAPPINGS[name] = type(name, (), usual | (members or {}))
        return function

    return register


@node("Invert", image=IMAGE)
def invert(image):
    return (1.0 - image,)


@node("Single", image=IMAGE)
def single(image):
    if len(image) != 1:
        raise ValueError("give this node one picture at a time")
    return (image.flip(2),)


@node("Differ", a=IMAGE, b=IMAGE)
def differ(a, b):
    assert not torch.equal(a, b) and not torch.equal(a, a.flip(2)) and not torch.equal(a, a.flip(1))
    return ((a - b).abs(),)


@node("Third", images=IMAGE)
def third(images):
    assert not torch.equal(images[1], images[2])
    return (images[2:3],)


@node("Loud", (), audio=("AUDIO",), video_path=("STRING", {}))
def loud(audio, video_path):
    assert audio["waveform"].abs().max() > 0.1
    subprocess.run(["ffmpeg", "-v", "error", "-i", video_path, "-f", "null", "-"], check=True)
    return ()


@node("Divide", ("FLOAT",), by=("FLOAT", {}), how=(["multiply", "divide"],))
def divide(by, how):
    return (1 / by if how == "divide" else by,)


@node("Spread", ("*",), members={"OUTPUT_IS_LIST": (True,)}, items=("*",))
def spread(items):
    return (items,)


@node("Pick", ("STRING",), choice=([str(number) for number in range(45)],))
def pick(choice):
    return (STYLES[int(choice) // 7](choice),)


@node("DealOne", ("CARD",), image=IMAGE)
def deal_one(image):
    assert len(image) == 1
    return ({"face": image},)


@node("DealStack", ("CARD",), image=IMAGE)
def deal_stack(image):
    return ({"stack": image},)


@node("ShowFace", card=("CARD",), flip=("BOOLEAN",))
def show_face(card, flip):
    return (card["face"].flip(1) if flip else card["face"],)


# It starts after ShowFace, and its five frames make DealOne fail.
@node("ShowThird", card=("CARD",))
def show_third(card):
    assert len(card.get("stack", ())) > 2
    return (card["stack"][2:3],)


@node("MakePipe", ("PIPE",), image=IMAGE)
def make_pipe(image):
    return ({"image": image},)


@node("TakePipe", pipe=("PIPE",))
def take_pipe(pipe):
    return (pipe["image"],)


@node("Evaluate", (), formula=("STRING", {}))
def evaluate(formula):
    ast.parse(formula, mode="eval")
    return ()


@node("Placeholder", ())
def placeholder(name):
    raise NotImplementedError("another program replaces this node")


@node("Exhausted", ())
def exhausted():
    next(iter(()))


@node("Prompts", ("CONDITIONING",))
def prompts():
    return ({"for": "the pack's own sampler"},)


@node("Fixed", (), word=("STRING", {}))
def fixed(word):
    assert word == "please"
    return ()


@node("Excluded", ())
def excluded():
    os.abort()


@node("Brighten", image=IMAGE)
def brighten(image):
    return (clamp(image * 1.2),)  # noqa: F821


node("BrightenToo", image=IMAGE)(brighten)


@node("Caption", ("STRING",), mode=(["size", "model"],))
def caption(mode):
    if mode == "model":
        from json import AutoModelForVision2Seq  # noqa: F401
    return (mode,)


@node("Hook", MODEL, model=MODEL)
def hook(model):
    model = model.clone()
    model.set_model_sampler_post_cfg_function(lambda args: rescale(args))  # noqa: F821
    return (model,)


@node("DoubleBlocks", MODEL, model=MODEL)
def double_blocks(model):
    len(model.model.diffusion_model.double_blocks)
    return (model.clone(),)


@node("Array", image=IMAGE)
def array(image):
    return (image.numpy(),)


@node("NoList", ("INT",), members={"OUTPUT_IS_LIST": (True,)})
def no_list():
    return (1,)


@node("Crash", ())
def crash():
    os.kill(os.getpid(), signal.SIGSEGV)
    signal.pause()  # another thread may take the signal, and this one must not return meanwhile


@node("Mirror", image=IMAGE)
def mirror(image):
    picture = Image.fromarray((image.squeeze().numpy() * 255).astype(np.uint8))
    return (torch.from_numpy(np.array(ImageOps.mirror(picture)) / np.float32(255))[None],)


@node("Halve", image=IMAGE)
def halve(image):
    return (image[:, ::2] + image[:, 1::2],)


@node("Tint", image=IMAGE)
def tint(image):
    return (image * torch.tensor([1.0, 0.9, 0.8]),)


@node("Grain", image=IMAGE, seed=("INT", {"max": 2**64 - 1}))
def grain(image, seed):
    return (image * float(np.random.RandomState(seed).rand()),)


@node("Masked", image=IMAGE, optional={"mask": ("MASK",)})
def masked(image, mask=None):
    return (image * mask.unsqueeze(-1),)


@node("Numbered", image=IMAGE, hidden={"unique_id": "UNIQUE_ID"})
def numbered(image, unique_id):
    return (image * min(1, int(unique_id)),)


@node("Titled", (), hidden={"info": "EXTRA_PNGINFO", "unique_id": "UNIQUE_ID"})
def titled(info, unique_id):
    print([each["type"] for each in info["workflow"]["nodes"] if str(each["id"]) == unique_id])
    return ()


@node("Key", ("MASK",), image=IMAGE)
def key(image):
    return ((image.mean(dim=-1, keepdim=True) > 0.2).float(),)


@node("FillCorner", image=IMAGE)
def fill_corner(image):
    image[:, :16, :16] = 0.5
    return (image,)


@node("Uncloned", MODEL, model=MODEL, spare=("BOOLEAN",))
def uncloned(model, spare):
    model.set_model_sampler_post_cfg_function(lambda args: args["denoised"])
    return (model,)


@node("Dim", image=IMAGE, members={"IS_CHANGED": classmethod(lambda cls, image, prompt: 0)})
def dim(image):
    return (image / 2,)


@node("Undeclared", ())
def undeclared():
    import not_installed_anywhere  # noqa: F401


@node("Moved", ())
def moved():
    import numpy.moved_away  # noqa: F401


@node("OnGpu", image=IMAGE)
def on_gpu(image):
    return (image.cuda(),)


@node("OwnWeights", ())
def own_weights():
    raise FileNotFoundError("detector.pth not found")


@node("Hang", ())
def hang():
    time.sleep(3600)


@node("Tidy", image=IMAGE)
def tidy(image):
    return (image.cuda() if torch.cuda.is_availble() else image,)


class SelfTypo:
    RETURN_TYPES, FUNCTION, CATEGORY = IMAGE, "run", "smoke"
    INPUT_TYPES = classmethod(lambda cls: {"required": {"image": IMAGE, "note": ("STRING", {})}})

    def __init__(self):
        self.strength = 0.5

    def run(self, image, note):
        return (image * self.strenght,)


NODE_CLASS_MAPPINGS["SelfTypo"] = SelfTypo


@node("Unbound", image=IMAGE, optional={"other": IMAGE})
def unbound(image, other=None):
    if other is not None:
        mixed = image + other.mean()
    return (mixed,)


@node("Wrapped", ())
def wrapped():
    try:
        return (reslut,)  # noqa: F821
    except Exception as error:
        raise RuntimeError("the model was not found on the GPU") from error


@node("Asserts", image=IMAGE)
def asserts(image):
    assert (
        len(imgae)  # noqa: F821
        == 1
    )


@node("LongAssert", image=IMAGE)
def long_assert(image):
    assert (
        len(image) == 1  # the traceback shows only this line
    ), "one at a time"
    return (image / 2,)


@node("OwnModule", ())
def own_module():
    from .left_out import helper  # noqa: F401


@node("OwnFile", ())
def own_file():
    Path(__file__).with_name("presets.json").read_text()


@node("Debugged", ())
def debugged():
    breakpoint()
    return ()


@node("FifthAxis", image=IMAGE)
def fifth_axis(image):
    return (image / image.shape[4],)


@node("Unconnected", optional={"image": IMAGE})
def unconnected(image=None):
    return (image / 2,)


@node("ZeroByDefault", image=IMAGE, parts=("INT", {}))
def zero_by_default(image, parts):
    return (image * (1 / parts),)


@node("Split", ("IMAGE", "IMAGE"), image=IMAGE)
def split(image):
    return (image[:0], image)


@node("Parse", (), points=("STRING", {}))
def parse(points):
    json.loads(points)
    return ()


@node("ByName", image=IMAGE, function=("STRING", {}))
def by_name(image, function):
    return (getattr(torch, function)(image),)


@node("Remember", (), image=IMAGE)
def remember(image):
    global remembered
    remembered = image
    return ()


@node("Recall")
def recall():
    return (remembered,)


@node("Optional", ())
def optional():
    try:
        import not_installed_either  # noqa: F401
    except ImportError:
        raise RuntimeError("install it first") from None


@node("WantsCuda", ())
def wants_cuda():
    if not torch.cuda.is_available():
        raise RuntimeError("not on this machine")


def cards():
    return [f"cuda:{number}" for number in range(torch.cuda.device_count())]


@node("FirstCard", ())
def first_card():
    found = cards()
    print(found[0])


@node("SoundLatent", (), latent=("LATENT",))
def sound_latent(latent):
    video, sound = latent["samples"].unbind()


@node("FloatAnd", ("MASK",), mask=("MASK",))
def float_and(mask):
    return (mask & mask,)


@node("BadFallback", image=IMAGE)
def bad_fallback(image):
    try:
        import flash_attn  # noqa: F401
    except ImportError:
        return (image.view(7),)


@node("BarTypo", ())
def bar_typo():
    comfy.utils.ProgressBar(1).updat(1)


@node("Unpacks", image=IMAGE, prefix=("STRING", {}))
def unpacks(image, prefix):
    height, width, channels = image.shape


@node("WantsKey", ())
def wants_key():
    if not os.getenv("SOME_API_KEY"):
        raise RuntimeError("set it first")


@node("Blocks", image=IMAGE)
def blocks(image):
    return (ExecutionBlocker("no face"),)


@node("NoFaces", members={"OUTPUT_IS_LIST": (True,)}, image=IMAGE)
def no_faces(image):
    return ([],)


@node(
    "Validates",
    (),
    members={"VALIDATE_INPUTS": classmethod(lambda cls, size: cls.chek(size))},
    size=("INT", {}),
)
def validates(size):
    return ()


@node("ThreadArguments", ())
def thread_arguments():
    threading.Thread(target=cards, args=(1,)).start()
    return ()


@node("Unpaired", ("CONDITIONING",), conditioning=("CONDITIONING",))
def unpaired(conditioning):
    return (conditioning[0],)


@node("Unnamed", image=IMAGE)
def unnamed(image):
    return {"image": image}


class BareV3(io.ComfyNode):
    @classmethod
    def define_schema(cls):
        return io.Schema("BareV3", inputs=[io.Image.Input("image")], outputs=[io.Image.Output()])

    @classmethod
    def execute(cls, image):
        return image


NODE_CLASS_MAPPINGS["BareV3"] = BareV3


@node("SD15Narrow", MODEL, model=MODEL)
def narrow(model):
    model = model.clone()
    model.set_model_attn2_patch(lambda q, k, v, extra: (q, k[..., :512], v))
    return (model,)


@node("Nothing", image=IMAGE)
def nothing(image):
    return (None,)


@node("PassOn", optional={"image": IMAGE})
def pass_on(image=None):
    return (image,)


@node("PassModelOn", MODEL, optional={"model": MODEL})
def pass_model_on(model=None):
    return (model,)


@node("SomeNaN", image=IMAGE)
def some_nan(image):
    return ((image - 0.5).sqrt(),)


@node("NotANumber", image=IMAGE)
def not_a_number(image):
    return ((image - image) / (image - image).max(),)


@node("Brain16", image=IMAGE)
def brain16(image):
    return (image.bfloat16(),)


def patched(model, *, after=None, block=None, key="double_block"):
    model = model.clone()
    if after:
        model.set_model_sampler_post_cfg_function(after)
    if block:
        model.set_model_patch_replace(block, "dit", key, 0)
    return (model,)


@node("HookRaises", MODEL, model=MODEL)
def hook_raises(model):
    return patched(model, after=lambda args: args["denoised"] * args["strength"])


@node("SD15HookArguments", MODEL, model=MODEL)
def hook_arguments(model):
    return patched(model, after=lambda denoised, sigma: denoised)


@node("SD15HookNaN", MODEL, model=MODEL)
def hook_nan(model):
    return patched(model, after=lambda args: args["denoised"] * float("nan"))


@node("FluxMisspelt", MODEL, model=MODEL)
def flux_misspelt(model):
    return patched(model, block=lambda args, extra: extra["original_block"](args), key="double_blocks")


@node("FluxSwapped", MODEL, model=MODEL)
def flux_swapped(model):
    return patched(model, block=lambda args, extra: extra["original_block"]({**args, "txt": args["img"]}))


@node("FluxLongText", MODEL, model=MODEL)
def flux_long_text(model):
    def block(args, extra):
        args["txt" if "txt" in args else "img"][0, 200]
        return args

    model = model.clone()
    for kind, number in itertools.product(("double_block", "single_block"), range(38)):  # all, to save time
        model.set_model_patch_replace(block, "dit", kind, number)
    return (model,)


@node("KolorsPatch", MODEL, model=MODEL)
def kolors_patch(model):
    return (model.clone(),)


@node("CrashWithModel", (), model=MODEL)
def crash_with_model(model):
    ctypes.string_at(0)


@node("InThread", ())
def in_thread():
    threading.Thread(target=lambda: time.sleep(0.1) or undefined).start()  # noqa: F821
    return ()


@node("Hijack", ())
def hijack():
    comfy.utils.common_upscale = lambda samples: samples
    return ()


@node("HijackVictim", image=IMAGE)
def hijack_victim(image):
    return (comfy.utils.common_upscale(image.movedim(-1, 1), 8, 8, "area", "").movedim(1, -1),)


@node("Halfway", ())
def halfway():
    torch.set_default_dtype(torch.float16)
    return ()


@node("Lock", ())
def lock():
    threading.Thread(target=lambda: LOCK.acquire() and time.sleep(3600), daemon=True).start()
    return ()


@node("LockVictim", ())
def lock_victim():
    assert not LOCK.locked()
    return ()


@node("History", (), star=("BOOLEAN",))
def history(star):
    with database() as opened:
        opened.execute("insert into history values (?)", (star,))
    return ()


@functools.cache
def database():
    return sqlite3.connect(DATABASE, check_same_thread=False)


@node("ListedAtImport", (), checkpoint=(folder_paths.get_filename_list("checkpoints"),))
def listed_at_import(checkpoint):
    return ()


@node("Inert", (), members={"OUTPUT_NODE": False})
def inert():
    return ()


@node("SlowThenBroken", ())
def slow_then_broken():
    time.sleep(0 if "slow" in spoilt else 4)
    spoilt.append("slow")
    return (late,)  # noqa: F821


@node("BrokenThenSlow", image=IMAGE)
def broken_then_slow(image):
    time.sleep(3600 * (len(image) > 1))
    return (image[1:2] / image[1].max(),)


@node("Secret", ())
def secret():
    assert not KEY_AT_IMPORT and "SMOKE_API_KEY" not in os.environ
    return ()


@node("Spoil", ())
def spoil():
    spoilt.append(True)
    SETTINGS.write_text("spoilt")
    Path(folder_paths.get_output_directory(), "left").touch()
    Path(folder_paths.get_input_directory(), "example.png").unlink()
    return ()


@node("Unspoilt", ())
def unspoilt():
    assert not spoilt and KEY_AT_IMPORT and SETTINGS.read_text() == "as shipped\n"
    assert "left" not in os.listdir(folder_paths.get_output_directory())
    inputs = os.listdir(folder_paths.get_input_directory())
    assert "example.png" in inputs and not any(name.startswith("ct-smoke") for name in inputs)
    assert not folder_paths.get_filename_list("checkpoints")
    return ()


PROMPT = ("CONDITIONING",)


@node("Directions", ("FLOAT",), positive=PROMPT, negative=PROMPT, empty_prompt=PROMPT)
def directions(positive, negative, empty_prompt):
    forward, back = (each[0][0] - empty_prompt[0][0] for each in (positive, negative))
    return (1 / float(forward.norm() * back.norm() * (forward - back).norm()),)


@node("SD15CallsNetwork", (), model=MODEL)
def calls_network(model):
    return model.model.diffusion_model(torch.zeros(1, 4, 64, 64), x=None)


@node("SD15EvenGuidance", MODEL, model=MODEL)
def even_guidance(model):
    def guide(args):
        step = args["cond"] - args["uncond"]
        return args["uncond"] + step / step.norm()

    model = model.clone()
    model.set_model_sampler_cfg_function(guide)
    return (model,)


@node("Detector", (), model=MODEL, image=IMAGE)
def detector(model, image):
    return model.model.diffusion_model(pixels=image)


# Every seventh choice of Pick reaches a new line, so that its list is not left.
STYLES = [
    lambda text: text * 1,
    lambda text: text * 2,
    lambda text: text * 3,
    lambda text: text * 4,
    lambda text: text * 5,
    lambda text: text * 6,
    lambda text: text * 7,
]
