#!/bin/sh
# ct-install with the real ComfyUI, torch and package index.
# shellcheck source=tests/lib/live.sh
. "$(dirname "$0")/../lib/live.sh"

mkdir pack
echo 'NODE_CLASS_MAPPINGS = {}' >pack/nodes.py
cat >pack/__init__.py <<'END'
import importlib, os
folder = os.path.dirname(os.path.realpath(__file__))
NODE_CLASS_MAPPINGS = importlib.import_module(".nodes", package=folder).NODE_CLASS_MAPPINGS
END
printf '[test]\nlevels = ["install"]\n' >pack/comfy-test.toml

fact() {
	jq -r ".facts.$1" run/steps/install.json
}

# installs OPTION...
installs() {
	exits 0 ct-init "$@" pack
	exits 0 ct-install
}

everything() {
	echo qrcode >pack/requirements.txt
	cat >pack/install.py <<'END'
import subprocess, sys
import qrcode
subprocess.run([sys.executable, "-m", "pip", "install", "cowsay"], check=True)
qrcode.make("ct").save("made.png")
END
	installs
	json run/steps/install.json '.facts | [.packages, .packages_before | has("qrcode"), has("cowsay")]' \
		'[true,true,false,false]'
	"$(fact python)" -c 'import torch, torchvision, torchaudio'
	has "$(fact comfyui_dir)/comfyui_version.py" "\"$(fact comfyui_version)\""
}
check 'requirements are installed, and install.py has pip' everything

again() {
	installs
	json run/steps/install.json .facts.mode cached
	lacks out install.py
	test -s "$(fact pack_dir)/made.png"
	"$(dirname "$(fact python)")/cowsay" -t hello
}
check 'the second time it all comes from the cache' again

warm_boot() {
	(cd "$(fact comfyui_dir)" && exec "$(cd "$scratch" && fact python)" -v main.py --cpu --disable-api-nodes --quick-test-for-ci) 2>boot
	has boot 'nodes.cpython'
	has boot "import '$(fact pack_dir).nodes'"
	has boot "$(fact server_env.VIRTUAL_ENV)"
	sed -n "\\|/custom_nodes/|d; /^# created '/p" boot >compiled
	lacks compiled "$(fact server_env.VIRTUAL_ENV)"
	lacks compiled "$(fact comfyui_dir)"
	installs
	lacks out install.py
}
check 'the boot compiles nothing but the pack, which can import by its path, and does not spoil the cache' warm_boot

# What a machine without mounts depends on: these two write with no audit event.
native_writers() {
	mkdir -p store/checkpoints
	head -c 5000000 /dev/zero >original
	cp original store/checkpoints/a.pt
	cp original store/checkpoints/b.safetensors
	installs --models store
	PYTHONPATH=$(fact server_env.VIRTUAL_ENV)/../protection/startup "$(fact python)" -c 'import sys, torch, safetensors.torch
torch.save(torch.ones(1), sys.argv[1] + "/a.pt")
safetensors.torch.save_file({"a": torch.ones(1)}, sys.argv[1] + "/b.safetensors")' "$(fact comfyui_dir)/models/checkpoints"
	cmp original store/checkpoints/a.pt
	cmp original store/checkpoints/b.safetensors
}
check 'torch.save and safetensors write a copy of a linked model' native_writers

older() {
	rm pack/requirements.txt pack/install.py
	installs --comfyui-version v0.3.64
	json run/steps/install.json '.facts | [.comfyui_version, .packages.qrcode, .packages.cowsay]' \
		'["0.3.64",null,null]'
}
check 'an older ComfyUI gets an environment of its own' older

done_testing
