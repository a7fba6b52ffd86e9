#!/bin/sh
# ct-install: what a pack does to the packages that ComfyUI came with, and who is named for it.
# shellcheck source=tests/lib/install.sh
. "$(dirname "$0")/../lib/install.sh"

export COMFY_TEST_TORCH_VERSION=2.9.1
put ComfyUI/requirements.txt torch torchvision torchaudio 'yarl>=1.0' 'web[fast]' 'absent; os_name == "none"'
publish 'yarl 0.9' 'yarl 1.1' 'web 1.0 idna>=3 turbo>=2;extra=="fast" slow;extra=="other"' 'idna 2.0' 'idna 3.0' \
	'turbo 1.0' 'turbo 2.0' 'torch 2.8.0' 'torchvision 0.23.0 torch==2.8.0' \
	'attention 1.0 kernels' 'kernels 1.0 torch==2.8.0'
"$python" "$root/tests/lib/wheel.py" elsewhere 'torch 2.9.1' 'web 2.0 idna>=4' 'legacy 1.0 yarl<1'

findings() {
	step '[.findings[] | "\(.rule) \(.file):\(.line)"] | join(", ")' "$1"
}

# requires STATUS FINDINGS LINE...
requires() {
	status=$1 found=$2
	shift 2
	new_pack
	put pack/requirements.txt "$@"
	installs "$status"
	findings "$found"
}

# script FOLDER ARGUMENTS: an install.py that runs uv pip.
script() {
	put "$1/install.py" 'import os' "assert os.system('uv pip $2') == 0"
}

check 'additions, and requirements that are met already, are nothing' requires 0 '' qrcode torch 'yarl>=1'

harmless() {
	requires 0 'package-changed requirements.txt:2' qrcode yarl==1.0
	has out 'replaced yarl 1.1 with 1.0'
}
check 'a change that ComfyUI allows is a warning' harmless

broken() {
	new_pack
	printf '\357\273\277# old\r\n\r\nqrcode\r\nYarl<1  # why\r\n' >pack/requirements.txt
	installs 1
	findings 'requirement-broken requirements.txt:4'
	has out '(Yarl<1) replaced yarl 1.1 with 0.9, but ComfyUI needs yarl>=1.0'
	first=$(jq -c '[.fault, .error, .findings]' run/steps/install.json)
	exits 1 ct-run pack
	lacks out 'installing pack/requirements.txt'
	step '[.fault, .error, .findings]' "$first"
	for report in results.json junit.xml index.html; do has "run/$report" 'replaced yarl 1.1 with 0.9'; done
}
check "breaking ComfyUI's requirement fails, alike from the cache, and in every report" broken

deeper() {
	requires 1 'requirement-broken requirements.txt:1, requirement-broken requirements.txt:2' idna==2.0 turbo==1.0
	has out "ComfyUI's web needs turbo>=2"
}
check "so does breaking what ComfyUI's packages require, extras included" deeper

indirect() {
	requires 1 'torch-replaced requirements.txt:3, torch-replaced requirements.txt:3' torch torchvision attention
	step '.error | split(";")[0]' \
		'requirements.txt:3 (attention, which needs torch==2.8.0) replaced torch 2.9.1 with 2.8.0'
}
check 'replacing torch fails, and names the line that led to it' indirect

included() {
	new_pack
	put pack/requirements.txt qrcode '-r more/old.txt'
	put pack/more/old.txt '' "$scratch/elsewhere/legacy/legacy-1.0-py3-none-any.whl"
	installs 1
	findings 'requirement-broken more/old.txt:2'
}
check 'a nameless line of an included file is found too' included

builds() {
	requires 1 'torch-replaced requirements.txt:1' \
		"torch @ file://$scratch/elsewhere/torch/torch-2.9.1-py3-none-any.whl"
	has out 'another build'
	new_pack
	script pack 'install --reinstall torch==2.9.1'
	installs 0
	findings ''
}
check 'another build of the same torch fails; the same build again does not' builds

scripts() {
	new_pack
	script pack 'uninstall torchaudio idna'
	installs 1
	findings 'torch-replaced install.py:null, requirement-broken install.py:null'
	script pack "install --no-deps $scratch/elsewhere/web/web-2.0-py3-none-any.whl"
	installs 1
	has out "install.py replaced web 1.0 with 2.0, but ComfyUI's web needs idna>=4"
}
check 'install.py is named for what it removes or leaves unmet' scripts

dependency() {
	new_pack
	put Needed/requirements.txt 'yarl<1'
	commit Needed
	put pack/comfy-env-root.toml '[node_reqs]' "needed = \"file://$scratch/Needed\""
	put pack/requirements.txt qrcode yarl
	installs 1
	has out "the dependency Needed's requirements.txt:1 (yarl<1)"
	script pack 'install yarl==1.1'
	installs 0
	findings ''
}
check 'so is a dependency; damage that is mended by the end does not count' dependency

done_testing
