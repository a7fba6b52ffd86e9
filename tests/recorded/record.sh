#!/bin/sh
# usage: record.sh RUN >tests/recorded/PACK.ndjson
# The cases of a run of tests/packs/PACK, without the recording machine's paths and Python's underlining.
sed -E 's#/[^" ]*/(ComfyUI|lib/python)#/\1#g; s/\\n +[~^]+\\n/\\n/g' "$1/cases.ndjson"
