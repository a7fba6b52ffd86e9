#!/bin/sh
# Record what a release writes, for the tests that later ones still open it:
#   sh tests/releases/record.sh BUILT-CHECKOUT ARCHIVE.tar.gz
# The archive holds a pack with references; run, in which one of them no longer matches; and a site.
# It is an archive so that no formatter or search and replace ever changes it.
set -eu
release=$(cd "$1" && pwd -P)
archive=$(cd "$(dirname "$2")" && pwd -P)/${2##*/}
tools=$(cd "$(dirname "$0")/../.." && pwd -P)/.tools
work=$(cd "$(mktemp -d)" && pwd -P)
trap 'rm -rf "$work"' EXIT
cd "$work"

cp -R "$release/tests/replay" comfyui
CT_PYTHON=$(python3 -c 'import sys; print(sys.executable)')
PATH=$release/bin:$PATH
export CT_PYTHON CT_COMFYUI="$work/comfyui" CT_CACHE="$work/cache" PYTHONDONTWRITEBYTECODE=1
export REPLAY_FRONTEND="$tools/frontend" REPLAY_MARKS="$work/marks"
export GIT_CONFIG_GLOBAL=/dev/null GIT_AUTHOR_NAME=test GIT_COMMITTER_NAME=test EMAIL=test@example.invalid

mkdir -p marks pictures faults/workflows
: >faults/__init__.py
for name in exception save_image success ui_nan; do
	cp "$release/tests/packs/faults/workflows/$name.json" faults/workflows/
done
cat >faults/comfy-test.toml <<'END'
[test]
levels = ["syntax", "static_capture", "execution"]
res = 100
[test.workflows]
cpu = { exclude = ["ui_nan"] }
[test.expect.success]
assert = '.texts == ["28242"]'
max_seconds = 60
END
sed 's/^levels.*/levels = ["execution_light"]/' faults/comfy-test.toml >light.toml
ffmpeg -loglevel error -f lavfi -i color=gray:4x2 -frames:v 1 pictures/accepted.png
ffmpeg -loglevel error -f lavfi -i color=white:4x2 -frames:v 1 pictures/changed.png

# A run in which a workflow fails exits 1.
fails() {
	"$@" && exit 1
	[ $? = 1 ]
}

cp pictures/accepted.png marks/view.png
fails ct-run -q --no-shots -c light.toml -d first faults
ct-expect -d first --accept save_image success
git -C faults init -q -b main
git -C faults add .
git -C faults commit -qm pack
fails ct-run -q --no-shots -c light.toml -d shard1 --shard 1/2 faults
ct-run -q --no-shots -c light.toml -d shard2 --shard 2/2 faults

git -C faults checkout -qb Fix/Blur
cp pictures/changed.png marks/view.png
fails ct-run -q -d run faults
fails ct-report --merge -o site shard1 shard2 run

rm -rf faults/.git
set -- faults light.toml pictures run shard1 shard2 site
# Nothing of this machine stays.
grep -rIl '' "$@" | while IFS= read -r file; do
	sed -e 's|"PATH": *"[^"]*"|"PATH": "/usr/bin"|' -e "s|$work|/home/me|g" -e "s|$release|/opt/ct|g" \
		-e "s|$CT_PYTHON|/usr/bin/python3|g" -e "s|$(uname -r)|6.1|g" "$file" >edited
	cat edited >"$file"
done
tar -czf "$archive" "$@"
