"""Nodes that work on the CPU and go wrong on a GPU, beside healthy ones that look alike."""

import contextlib
import functools
import threading

import comfy.model_management as mm
import numpy
import torch
from torch.nn import functional

NODE_CLASS_MAPPINGS = {}
IMAGE, MASK, MODEL, TEXT, NET = ("IMAGE",), ("MASK",), ("MODEL",), ("STRING",), ("NET",)
last_pictures, all_steps = {}, []


def node(name, returns, /, **required):
    def register(function):
        members = {"INPUT_TYPES": classmethod(lambda cls: {"required": required}), "CATEGORY": "gpu"}
        members |= {"RETURN_TYPES": returns, "FUNCTION": "run", "run": function}
        NODE_CLASS_MAPPINGS[name] = type(name, (), members)

    return register


def on_card(tensor):
    return tensor.to(mm.get_torch_device())


def after_each_step(model, function):
    model = model.clone()
    model.set_model_sampler_post_cfg_function(lambda args: function(args["denoised"]))
    return (model,)


def in_each_block(model, function):
    model = model.clone()
    model.set_model_output_block_patch(lambda h, skip, options: (function(h), skip))
    return (model,)


@node("RampOnCpu", MODEL, model=MODEL)
def ramp_on_cpu(self, model):
    return after_each_step(model, lambda x: x * torch.linspace(0.9, 1, x.shape[-1]))


@node("Ramp", MODEL, model=MODEL)
def ramp(self, model):
    return after_each_step(model, lambda x: x * torch.linspace(0.9, 1, x.shape[-1]).to(x))


@node("BlurInFloat32", MODEL, model=MODEL)
def blur_in_float32(self, model):
    def blur(h):
        kernel = torch.full((h.shape[1], 1, 3, 3), 1 / 9, device=h.device)
        return functional.conv2d(h, kernel, padding=1, groups=h.shape[1])

    return in_each_block(model, blur)


@node("KeepsSteps", MODEL, model=MODEL)
def keeps_steps(self, model):
    return after_each_step(model, lambda x: all_steps.append(x) or x * 0.9)


@node("ToNumpy", TEXT, size=("INT", {"default": 4, "min": 1, "max": 8}))
def to_numpy(self, size):
    ramp = on_card(torch.arange(size))
    return (str(numpy.median(ramp.numpy())),)


@node("CpuGenerator", IMAGE, image=IMAGE, mode=(["plain", "grain"],))
def cpu_generator(self, image, mode):
    image = on_card(image)
    if mode == "grain":
        image = image * torch.rand(1, device=image.device, generator=torch.manual_seed(1))
    return (image.cpu(),)


@node("MixInThread", IMAGE, image=IMAGE)
def mix_in_thread(self, image):
    results = []
    thread = threading.Thread(target=lambda: results.append(on_card(image) * 0.5))
    thread.start()
    thread.join()
    return ((results[0] + on_card(image) * 0.5).cpu(),)


@node("TypoOnGpu", IMAGE, image=IMAGE)
def typo_on_gpu(self, image):
    if torch.cuda.is_available():
        torch.cuda.empty_cach()
    return (image * 0.5,)


@node("Graphed", IMAGE, image=IMAGE)
def graphed(self, image):
    if torch.cuda.is_available():
        torch.cuda.graph_pool_handle(), torch.cuda.get_sync_debug_mode()
    return (image * 0.5,)


@node("Forgiving", IMAGE, image=IMAGE)
def forgiving(self, image):
    with contextlib.suppress(RuntimeError):
        image = (on_card(image) * torch.linspace(0, 1, image.shape[-1])).cpu()
    return (image,)


@node("LoadMixer", ("MIXER",), precision=(["fp16", "fp32"],))
def load_mixer(self, precision):
    return (on_card(torch.eye(3, dtype=torch.half if precision == "fp16" else torch.float)),)


@node("Mix", IMAGE, mixer=("MIXER",), image=IMAGE)
def mix(self, mixer, image):
    return ((image[..., :3].to(mixer.device) @ mixer).cpu(),)


@node("Weigh", MASK, mixer=("MIXER",))
def weigh(self, mixer):
    return ((mixer * torch.ones(3)).float().cpu()[None],)


@node("Autocast", IMAGE, image=IMAGE)
def autocast(self, image):
    if not torch.cuda.is_available():
        return (image * 0.5,)
    with torch.autocast("cuda"):
        return (functional.linear(image.cuda(), torch.eye(image.shape[-1]).half().cuda()).float().cpu(),)


@node("LeftOnGpu", IMAGE, image=IMAGE)
def left_on_gpu(self, image):
    return (on_card(image) * 0.5,)


@node("AddOpacity", IMAGE, image=IMAGE)
def add_opacity(self, image):
    return (torch.cat([image[..., :3], torch.ones(*image.shape[:3], 1)], -1),)


@node("AddOpacityAnywhere", IMAGE, image=IMAGE)
def add_opacity_anywhere(self, image):
    return (torch.cat([image[..., :3], image.new_ones(*image.shape[:3], 1)], -1),)


@node("KeepsLast", IMAGE, image=IMAGE)
def keeps_last(self, image):
    last_pictures["one"] = on_card(image.repeat(4, 1, 1, 1))
    return (image * 0.5,)


@node("KeepsAll", IMAGE, image=IMAGE)
def keeps_all(self, image):
    vars(self).setdefault("pictures", []).append(on_card(image))
    return (image * 0.5,)


@functools.cache
def tint(device):
    return torch.tensor(0.9, device=device)


@node("KeepsConstant", IMAGE, image=IMAGE)
def keeps_constant(self, image):
    self.latest = on_card(image) * tint(mm.get_torch_device())
    return (self.latest.cpu(),)


@node("CudaNet", NET)
def cuda_net(self):
    return ((torch.nn.Softplus(), torch.ones(1).cuda()),)


@node("UseNet", MASK, net=NET, mask=MASK)
def use_net(self, net, mask):
    return (net[0](mask.to(net[1]) * net[1]).clamp(0, 1).cpu(),)


@node("Words", TEXT, text=("STRING", {"default": "a"}))
def words(self, text):
    return (text.upper(),)
