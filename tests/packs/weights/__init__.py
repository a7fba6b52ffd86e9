"""A node for each way of loading weights, healthy or not. tests/live/weights.t makes the files and hub."""

import hashlib
import os
import urllib.request
from pathlib import Path

import comfy.utils
import folder_paths
import huggingface_hub
import requests
import safetensors
import safetensors.torch
import torch

from .networks import Large, applied, loaded, other, small

NODE_CLASS_MAPPINGS = {}
IMAGE = {"image": ("IMAGE",)}
MODELS, HERE = Path(folder_paths.models_dir), Path(__file__).parent
ELSEWHERE = os.environ.get("WEIGHTS_HOST", "http://127.0.0.1:9")
KEPT = {}

for name in ("nets", "keyed", "wrong", "unsafe", "two", "quantised", "mine", "shaped", "ignored"):
    folder_paths.folder_names_and_paths[name] = (
        [str(MODELS / name)],
        {".gguf"} if name == "quantised" else {".safetensors", ".pth"},
    )
(MODELS / "early").mkdir(exist_ok=True)
EARLY = {path.name: path for path in (MODELS / "early").glob("*.pth")}


def node(inputs=None, returns="IMAGE", folder=None):
    def register(function):
        def input_types(cls):
            listed = {"name": (folder_paths.get_filename_list(folder),)} if folder else {}
            return {"required": {**listed, **(IMAGE if inputs is None else inputs)}}

        def run(self, **values):
            if folder:
                values["path"] = folder_paths.get_full_path_or_raise(folder, values.pop("name"))
            return function(**values)

        members = {"INPUT_TYPES": classmethod(input_types), "RETURN_TYPES": (returns,), "run": run}
        NODE_CLASS_MAPPINGS[function.__name__] = type(
            function.__name__, (), {**members, "FUNCTION": "run", "CATEGORY": "weights"}
        )

    return register


@node({}, "NET")
def LoadFromService():
    raise ValueError("no service has been set up")


@node({"precision": (["fp32", "fp16"],)}, "NET", "nets")
def LoadNet(path, precision):
    network = loaded(comfy.utils.load_torch_file(path))
    return (network.half() if precision == "fp16" else network,)


@node({"net": ("NET",), **IMAGE})
def RunNet(net, image):
    return applied(net, image.to(next(net.parameters()).dtype))


@node({"net": ("NET",), **IMAGE})
def RunUncast(net, image):
    return applied(net, image)


@node({"net": ("NET",), **IMAGE})
def RunMisspelt(net, image):
    return (applied(net, image)[0].move_dim(1, 1),)


@node({"net": ("NET",), **IMAGE})
def Detect(net, image):
    places = (applied(net, image.to(next(net.parameters()).dtype))[0] > 0.999).nonzero()
    return (image[:, : int(places.max())],)


@node({"file": (sorted(EARLY),), **IMAGE})
def ListedAtImport(file, image):
    return applied(loaded(torch.load(EARLY[file])), image)


@node()
def TorchHub(image):
    state = torch.hub.load_state_dict_from_url(f"{ELSEWHERE}/nested-0123abcd.pth", check_hash=True)
    return applied(loaded({k.removeprefix("module."): v for k, v in state["state_dict"].items()}), image)


@node({}, "STRING")
def Requests():
    folder = HERE / "ckpts" / "first"
    if not folder.exists():
        folder.mkdir(parents=True)
        with (
            requests.get(f"{ELSEWHERE}/plain.pth", stream=True) as answer,
            open(folder / "part", "wb") as file,
        ):
            answer.raise_for_status()
            file.writelines(answer.iter_content(1024))
        os.rename(folder / "part", folder / "plain.pth")
    if "plain" not in KEPT:
        KEPT["plain"] = loaded(torch.load(folder / "plain.pth"))
    return (f"bias {KEPT['plain'](torch.zeros(1, 3, 1, 1)).isfinite().all() and KEPT['plain'][0].bias[0]:g}",)


@node()
def IntoHome(image):
    path = Path(os.environ.get("WEIGHTS_HOME", "~"), "home.safetensors").expanduser()
    urllib.request.urlretrieve(f"{ELSEWHERE}/home.safetensors", path)
    return applied(loaded(safetensors.torch.load_file(path)), image)


@node()
def Urllib(image):
    urllib.request.urlretrieve(f"{ELSEWHERE}/plain.safetensors", HERE / "plain.safetensors")
    with safetensors.safe_open(HERE / "plain.safetensors", "pt") as file:
        return applied(loaded({key: file.get_tensor(key) for key in file.keys()}), image)  # noqa: SIM118


@node()
def ChecksDigest(image):
    data = requests.get(f"{ELSEWHERE}/digested.pth").content
    if hashlib.sha256(data).hexdigest() != "0" * 64:
        raise RuntimeError("the download is damaged")
    return (image,)


@node()
def LooksFirst(image):
    path = os.path.join(MODELS, "looked", "first.pth")
    if not os.path.exists(path):
        raise FileNotFoundError("download the weights, as the README says")
    return applied(loaded(torch.load(path)), image)


def by_shape(state):
    return loaded(state, small(state["0.weight"].shape[0]))


@node()
def HubFile(image):
    path = huggingface_hub.hf_hub_download("org/nets", "wide.pth", subfolder="deep")
    return applied(by_shape(torch.load(path)), image)


@node()
def HubSnapshot(image):
    folder = MODELS / "snapshot"
    huggingface_hub.snapshot_download("org/closed", allow_patterns=["*tiny.safetensors*"], local_dir=folder)
    return applied(loaded(safetensors.torch.load_file(folder / "tiny.safetensors")), image)


@node({}, "STRING")
def Pretrained():
    from transformers import AutoModel

    model = AutoModel.from_pretrained("org/encoder")
    return (str(model(torch.tensor([[1, 2, 3]])).last_hidden_state.shape),)


@node()
def SmallScript(image):
    return (torch.jit.load(huggingface_hub.hf_hub_download("org/nets", "script.pt"))(image),)


@node()
def LargeOnnx(image):
    huggingface_hub.hf_hub_download("org/nets", "large.onnx")
    return (image,)


@node(folder="keyed")
def ByOutline(path, image):
    state = torch.load(path, map_location="cpu")
    assert state["version"] == 2 and state["betas"].tolist() == [0.25, 0.5, 0.75, 1.0, 1.25]
    return applied(by_shape(state["model"]), image)


@node(folder="shaped")
def NeedsShapes(path, image):
    return applied(by_shape(comfy.utils.load_torch_file(path)), image)


@node(folder="mine")
def RealFile(path, image):
    network = loaded(comfy.utils.load_torch_file(path))
    assert network[0].bias[0] == 7
    return applied(network, image)


@node({}, "STRING", "vae")
def ByFamily(path):
    return (str(comfy.utils.load_torch_file(path)["decoder.conv_in.weight"].shape),)


@node({}, "STRING", "quantised")
def Quantised(path):
    import gguf

    reader = gguf.GGUFReader(path)
    assert reader.get_field("general.architecture").contents() == "demo"
    (tensor,) = reader.tensors
    assert gguf.quants.dequantize(tensor.data, tensor.tensor_type).shape == (512, 64)
    return (tensor.name,)


@node(folder="nets")
def LargeNetwork(path, image):
    network = Large()
    network.load_state_dict(comfy.utils.load_torch_file(path))
    return applied(network, image)


@node(folder="nets")
def CountsBlocks(path, image):
    notes = []
    result = applied(loaded(comfy.utils.load_torch_file(path), Large()), image, notes)
    assert len(notes) == 24
    return result


@node(folder="nets")
def WeightByWeight(path, image):
    from accelerate import init_empty_weights
    from accelerate.utils import set_module_tensor_to_device

    state = comfy.utils.load_torch_file(path)
    with init_empty_weights():
        network = Large()
    for name, _ in network.named_parameters():
        set_module_tensor_to_device(network, name, "cpu", state[name], torch.bfloat16)
    with torch.autocast("cuda", torch.bfloat16):
        return applied(network, image)


@node({}, "SMALL", "two")
def LoadSmall(path):
    return (loaded(comfy.utils.load_torch_file(path)),)


@node({}, "OTHER", "two")
def LoadOther(path):
    return (loaded(comfy.utils.load_torch_file(path), other()),)


@node({}, "WRONG", "wrong")
def WrongKeys(path):
    try:
        return (loaded(comfy.utils.load_torch_file(path), small(8)),)
    except Exception as error:
        raise ValueError("the model could not be loaded") from error


@node({}, "UNSAFE", "unsafe")
def UnsafePickle(path):
    return (loaded(torch.load(path)["model"]),)


@node(folder="ignored")
def IgnoresKeys(path, image):
    network = small()
    network.load_state_dict(torch.load(path), strict=False)
    return applied(network, image)
