# shellcheck shell=sh
# Looking into PNG files.

# pixels FILE RRGGBB: how many have exactly this colour. Without a picture it prints no number.
pixels() {
	ffmpeg -loglevel error -i "$1" -f rawvideo -pix_fmt rgba - | python3 -c '
import array, sys
data = sys.stdin.buffer.read() or sys.exit("there is no picture")
print(array.array("I", data).count(int.from_bytes(bytes.fromhex(sys.argv[1] + "ff"), sys.byteorder)))' "$2"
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

# frame VIDEO first|last: that frame, as frame.png.
frame() {
	[ "$2" = first ] && frames=1 || frames=100000
	rm -f frame.png
	ffmpeg -loglevel error -y -i "$1" -frames:v "$frames" -update 1 frame.png
}

# like FILE RRGGBB: how many pixels are as near to this colour as a video keeps it.
like() {
	ffmpeg -loglevel error -i "$1" -f rawvideo -pix_fmt rgb24 - | python3 -c '
import sys
data = sys.stdin.buffer.read() or sys.exit("there is no picture")
r, g, b = bytes.fromhex(sys.argv[1])
print(sum(abs(x - r) + abs(y - g) + abs(z - b) < 20 for x, y, z in zip(data[::3], data[1::3], data[2::3])))' "$2"
}

# What ct-shot paints a failure with.
# shellcheck disable=SC2034 # for the tests
BANNER=7f1d1d FAILED_NODE=450a0a
