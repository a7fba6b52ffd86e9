import comfy.model_management as mm
import comfy.sample
import folder_paths
from comfy import samplers

from . import plain
from .tools import convert

torch.cuda.get_device_name(0)  # finds cuda-at-import
if torch.cuda.is_available():  # spares cuda-at-import
    torch.cuda.get_device_name(0)  # spares cuda-at-import

requests.get(url)  # finds import-network
subprocess.run([sys.executable, "-m", "pip", "install", "x"])  # finds import-network
logging.basicConfig()  # finds import-global-mutation
os.environ["HF_HOME"] = here  # finds import-global-mutation
os.environ["A"] = os.getenv("A", "1")  # spares import-global-mutation
logging.getLogger(__name__).setLevel(10)  # spares import-global-mutation
with warnings.catch_warnings():
    warnings.simplefilter("ignore")  # spares import-global-mutation

comfy.sample.sample = mine  # finds unrestored-patch
mm.unload_all_models = mine  # finds unrestored-patch
original = samplers.sample
samplers.sample = mine  # spares unrestored-patch
settings.sample = mine  # spares unrestored-patch
folder_paths.folder_names_and_paths["mine"] = folders  # spares unrestored-patch

try:
    from .extra import NODE_CLASS_MAPPINGS
except Exception:  # finds swallowed-registration
    pass
try:
    from .extra import NODE_CLASS_MAPPINGS
except Exception as error:  # spares swallowed-registration
    print(error)
try:
    manager.announce(set(NODE_CLASS_MAPPINGS))
except Exception:  # spares swallowed-registration
    pass


def later(samplers):
    requests.get(url)  # spares import-network
    torch.manual_seed(0)  # spares import-global-mutation
    samplers.other = mine  # spares unrestored-patch
    os.system("pip install x")  # finds bare-pip
    subprocess.run(["pip", "install", "x"])  # finds bare-pip
    subprocess.run([sys.executable, "-m", "pip", "install", "x"])  # spares bare-pip
    cv2.ximgproc.thinning(image)  # finds cv2-contrib
    cv2.resize(image)  # spares cv2-contrib
    model.to(device)  # spares unmanaged-model


def devices():
    device = mm.get_torch_device()
    torch.cuda.synchronize(device)  # finds cpu-into-cuda
    if device.type == "cuda":
        torch.cuda.synchronize(device)  # spares cpu-into-cuda


def literal():
    device = "cuda"  # finds cuda-literal
    device = "cuda" if torch.cuda.is_available() else "cpu"  # spares cuda-literal


def literal_with_fallback():
    device = "cuda"  # spares cuda-literal
    if not torch.cuda.is_available():
        device = "cpu"


def loops(x, fp16):
    for step in tqdm(steps):  # finds uncancellable-loop
        torch.cuda.empty_cache()  # finds cache-clear-in-loop
    for step in tqdm(steps):  # spares uncancellable-loop
        pbar.update(1)
    torch.cuda.empty_cache()  # spares cache-clear-in-loop
    x.half()  # finds hardcoded-precision
    x.to(dtype=torch.bfloat16)  # finds hardcoded-precision
    if fp16:
        x.half()  # spares hardcoded-precision


class Node:
    FUNCTION = "run"

    @classmethod
    def INPUT_TYPES(cls):
        return {"required": {"model": ("MODEL",), "latent": ("LATENT",), "clip": ("CLIP",), "own": ("MINE",)}}

    def run(self, model, latent, clip, own):
        latent["samples"] = 0  # finds input-mutation
        model.model_options["x"]["y"] = 1  # finds input-mutation
        model.set_model_attn1_patch(patch)  # finds input-mutation
        own["x"] = latent["samples"]  # spares input-mutation
        own[latent] = 1  # spares input-mutation
        clip = clip.clone()
        clip.clip_layer(-2)  # spares input-mutation

    def helper(self, latent):
        latent["samples"] = 0  # spares input-mutation


class NewNode(io.ComfyNode):
    @classmethod
    def define_schema(cls):
        return io.Schema(inputs=[io.Latent.Input("latent")])

    @classmethod
    def execute(cls, latent: dict):
        latent["samples"] = 0  # finds input-mutation
