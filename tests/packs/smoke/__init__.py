"""Nodes with one defect or one healthy oddity each. EXPECT.tsv has what the smoke level makes of them."""

import ast
import os
import signal
import subprocess
import time
from pathlib import Path

import folder_paths
import numpy as np
import torch
from PIL import Image, ImageOps

NODE_CLASS_MAPPINGS = {}
IMAGE, MODEL = ("IMAGE",), ("MODEL",)
KEY_AT_IMPORT = os.environ.get("SMOKE_API_KEY")
SETTINGS = Path(__file__).with_name("settings.txt")
spoilt = []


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
    return (choice,)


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
    return (image * int(unique_id),)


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
