# shellcheck shell=sh
# Looking into PNG files.

# pixels FILE RRGGBB: how many have exactly this colour.
pixels() {
	ffmpeg -loglevel error -i "$1" -f rawvideo -pix_fmt rgba - | python3 -c '
import array, sys
print(array.array("I", sys.stdin.buffer.read()).count(int.from_bytes(bytes.fromhex(sys.argv[1] + "ff"), sys.byteorder)))' "$2"
}

# shows FILE RRGGBB: more than a few pixels do.
shows() {
	[ "$(pixels "$1" "$2")" -gt 100 ] || fail "$1 does not show the colour $2"
}

# probe_picture FILE ENTRIES: what ffprobe tells of it.
probe_picture() {
	ffprobe -loglevel error -show_entries "$2" -of json "$1"
}

picture_size() {
	probe_picture "$1" stream=width,height | jq -r '.streams[0] | "\(.width)x\(.height)"'
}

# embedded FILE KEYWORD: the text that ComfyUI would read from it.
embedded() {
	probe_picture "$1" "frame_tags=$2" | jq -j --arg keyword "$2" '.frames[0].tags[$keyword]'
}

# What ct-shot paints a failure with.
# shellcheck disable=SC2034 # for the tests
BANNER=7f1d1d FAILED_NODE=450a0a
