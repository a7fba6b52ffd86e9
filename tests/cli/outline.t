#!/bin/sh
# ct-outline on files that are made here without torch. tests/live/weights.t has those of the real libraries.
# shellcheck source=tests/lib/tap.sh
. "$(dirname "$0")/../lib/tap.sh"
# shellcheck source=tests/lib/manual.sh
. "$root/tests/lib/manual.sh"

mkdir -p ComfyUI/models/nets 'ComfyUI/models/LLM/a b/.cache' pack/ckpts cache/models--org--net/snapshots/0a1b
python3 - <<'EOF'
import json, os, pickle, struct, zipfile

def safetensors(path, header, data):
    text = json.dumps(header).encode()
    open(path, "wb").write(struct.pack("<Q", len(text)) + text + data)

def tensor(dtype, shape, start, end):
    return {"dtype": dtype, "shape": shape, "data_offsets": [start, end]}

header = {"b.weight": tensor("F16", [2, 3], 0, 12), "a.comfy_quant": tensor("U8", [2], 12, 14), "__metadata__": {"k": "é"}}
safetensors("ComfyUI/models/nets/net.safetensors", header, bytes(12) + b"{}")
safetensors("retrained.safetensors", dict(reversed(header.items())), b"other values{}")
safetensors("cut.safetensors", header, bytes(5))
with open("huge.safetensors", "wb") as file:
    file.write(struct.pack("<Q", 2**30) + b"{")
    file.truncate(2**31)

class Harmful:
    def __reduce__(self):
        return os.system, ("touch ran",)

def saved(path, content, *others):
    with zipfile.ZipFile(path, "w") as archive:
        archive.writestr("archive/data.pkl", pickle.dumps(content, 2))
        for name in others:
            archive.writestr(f"archive/{name}", b"")

saved("harmful.pth", {"epoch": 3, "sizes": (1, [2.5, None]), 7: Harmful()})
saved("script.pt", {}, "constants.pkl")
bomb = [0] * 1000
saved("bomb.pth", [[bomb] * 1000] * 1000)
open("cut.pth", "wb").write(open("harmful.pth", "rb").read()[:-30])
open("plain.pkl", "wb").write(pickle.dumps(Harmful(), 2))
open("cut.gguf", "wb").write(b"GGUF" + struct.pack("<IQQQ1sIQIQ", 3, 1, 0, 1, b"w", 1, 64, 8, 0))
EOF

net=ComfyUI/models/nets/net.safetensors
text() {
	exits 0 ct-outline -o a "$net" retrained.safetensors
	cat >wanted <<-'EOF'
		{"outline": 1, "format": "safetensors", "metadata": {"k": "\u00e9"}}
		[[], "dict"]
		[["a.comfy_quant"], "uint8", [2], "e30="]
		[["b.weight"], "float16", [2, 3]]
	EOF
	diff wanted a/net.safetensors.outline
	cmp wanted a/retrained.safetensors.outline
}
check "an outline has a line for each tensor, keeps settings, and is the same for other weights" text

places() {
	cp "$net" pack/ckpts/
	cp "$net" cache/models--org--net/snapshots/0a1b/model.safetensors
	for name in model.safetensors config.json README.md .cache/x.json; do cp "$net" "ComfyUI/models/LLM/a b/$name"; done
	cd pack
	exits 0 ct-outline "../$net" '../ComfyUI/models/LLM/a b/' ckpts/net.safetensors ../retrained.safetensors \
		../cache/models--org--net/snapshots/0a1b
	printf 'outlines/%s\n' nets/net.safetensors.outline 'LLM/a b/config.json' 'LLM/a b/model.safetensors.outline' \
		pack/ckpts/net.safetensors.outline retrained.safetensors.outline hub/org/net/model.safetensors.outline |
		diff - out
}
check "each goes where ct will look for it, and a model's folder keeps its config" places

as_in_manual() {
	mkdir -p home/ComfyUI/models/ipadapter manual
	cp "$net" home/ComfyUI/models/ipadapter/adapter.safetensors
	cd manual
	HOME=$scratch/home follows 0 outline
	test -s outlines/ipadapter/adapter.safetensors.outline
	example outline-text >shown.outline
	PYTHONPATH=$root/lib/share/server python3 -B -c 'from ct_witness.outlines import text
print(text.from_text(open("shown.outline").read()))' >parsed
	has parsed conv.weight
}
check "the manual's command writes an outline, and its outline can be read" as_in_manual

no_code_runs() {
	exits 0 ct-outline -o a harmful.pth
	has a/harmful.pth.outline '[[7], "object", "posix system"]'
	has a/harmful.pth.outline '[["sizes", 1, 0], "value", 2.5]'
	exits 2 ct-outline plain.pkl
	no_file ./ran
}
check "no code of a pickle runs" no_code_runs

refused() {
	exits 2 ct-outline -o refused "$1"
	has err "ct-outline: $1 $2"
	no_file ./refused
}
echo 'version https://git-lfs.github.com/spec/v1' >pointer.ckpt
echo '<!DOCTYPE html>' >page.bin
: >empty.pt
cp "$net" net.onnx
mkdir bare
while read -r file words; do
	check "$file $words" refused "$file" "$words"
done <<'EOF'
cut.safetensors is cut short
cut.pth is cut short
cut.gguf is cut short
huge.safetensors has a header of more than 100 MiB
bomb.pth has more than 200000 entries
script.pt is TorchScript
net.onnx is code
pointer.ckpt is only Git LFS's pointer
page.bin is not in the format of
empty.pt is empty
absent.pth is no file or folder
bare has no file of weights
EOF

goes_on() {
	exits 2 ct-outline -o b cut.pth "$net"
	equal "$(cat out)" b/net.safetensors.outline
}
check "a refused file costs no other its outline" goes_on

done_testing
