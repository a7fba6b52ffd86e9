"""usage: chroma_file.py COMFYUI FILE

Writes a quantised Chroma of three blocks, which no released one has, with holes in place of its numbers.
"""

import json
import math
import sys

comfyui, path = sys.argv[1:]
sys.path.insert(0, comfyui)
sys.argv[1:] = ["--cpu"]

import comfy.options  # noqa: E402

comfy.options.enable_args_parsing()

import comfy.model_detection  # noqa: E402
import torch  # noqa: E402

with torch.device("meta"):
    telling = [f"double_blocks.{number}.img_attn.norm.key_norm.scale" for number in range(3)]
    telling += ["single_blocks.0.norm.key_norm.scale", "distilled_guidance_layer.norms.0.scale"]
    config = comfy.model_detection.model_config_from_unet({key: torch.empty(128) for key in telling}, "")
    config.set_inference_dtype(torch.float32, None)
    state = config.get_model({}).diffusion_model.state_dict()

tensors = {key: ("F8_E4M3" if each.ndim == 2 else "F32", list(each.shape)) for key, each in state.items()}
layers = [key.removesuffix(".weight") for key, each in state.items() if each.ndim == 2]
tensors |= {f"{layer}.weight_scale": ("F32", []) for layer in layers}
quantisation = {"layers": {layer: {"format": "float8_e4m3fn"} for layer in layers}}
header, end = {"__metadata__": {"_quantization_metadata": json.dumps(quantisation)}}, 0
for key, (dtype, shape) in tensors.items():
    start, end = end, end + math.prod(shape) * (4 if dtype == "F32" else 1)
    header[key] = {"dtype": dtype, "shape": shape, "data_offsets": [start, end]}
text = json.dumps(header).encode()
with open(path, "wb") as file:
    file.write(len(text).to_bytes(8, "little") + text)
    file.truncate(8 + len(text) + end)
