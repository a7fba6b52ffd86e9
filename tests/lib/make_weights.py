"""usage: make_weights.py PACK. Writes the real files for tests/packs/weights, each by its own library."""

import argparse
import sys
from pathlib import Path

import gguf
import numpy
import safetensors.torch
import torch
import transformers

sys.path.insert(0, sys.argv[1])
from networks import other, small  # noqa: E402


def at(name):
    Path(name).parent.mkdir(parents=True, exist_ok=True)
    return name


marked = small().state_dict()
marked["0.bias"][0] = 7
safetensors.torch.save_file(marked, at("real/mine/real.safetensors"))
torch.save(marked, at("hub/elsewhere/plain.pth"))

keyed = {"version": 2, "betas": torch.arange(1, 6) / 4, "model": small(24).state_dict()}
torch.save(keyed, at("author/models/keyed/keyed.pth"), _use_new_zipfile_serialization=False)
torch.save({"model": marked, "args": argparse.Namespace()}, at("author/models/unsafe/trained.pth"))
torch.save({f"net.{key}": each for key, each in marked.items()}, at("author/models/ignored/prefixed.pth"))
safetensors.torch.save_file(marked, at("author/models/wrong/narrow.safetensors"))
safetensors.torch.save_file(marked, at("author/models/two/a.safetensors"))
safetensors.torch.save_file(other().state_dict(), at("author/models/two/b.safetensors"))
writer = gguf.GGUFWriter(at("author/models/quantised/demo.gguf"), "demo")
kind = gguf.GGMLQuantizationType.Q8_0
writer.add_array("demo.tokens", ["a", "é"])
writer.add_tensor("w", gguf.quants.quantize(numpy.ones((512, 64), "float32"), kind), raw_dtype=kind)
writer.write_header_to_file()
writer.write_kv_data_to_file()
writer.write_tensors_to_file()

wide = small(64).state_dict()
wide["0.bias"] = torch.zeros(2_000_000)[:64]  # a view is saved with all of its storage
torch.save(wide, at("hub/org/nets/deep/wide.pth"))
torch.jit.script(torch.nn.Sigmoid()).save(at("hub/org/nets/script.pt"))
Path(at("hub/org/nets/large.onnx")).write_bytes(bytes(2_000_000))
sizes = {"hidden_size": 64, "num_hidden_layers": 2, "num_attention_heads": 2, "intermediate_size": 64}
transformers.BertModel(transformers.BertConfig(**sizes)).save_pretrained("hub/org/encoder")
