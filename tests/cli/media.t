#!/bin/sh
# References to sound, video and other files. Each case puts its file in place of a replayed run's picture.
# shellcheck disable=SC2016 # the variables of jq
# shellcheck source=tests/lib/replay.sh
. "$(dirname "$0")/../lib/replay.sh"

job=run/jobs/save_image
references=faults/comfy-test-references/save_image

prepare() {
	faults_pack 30 save_image
	exits 0 ct-run --no-shots faults
	cp $job/verdict.json verdict.json
}
check "a run to put files into" prepare

# give FILE: it is the run's only output.
give() {
	cp "$1" "$job/outputs/$1"
	jq --arg name "$1" '.outputs = [.outputs[0] | .filename = $name | .path = "jobs/save_image/outputs/\($name)"]' \
		verdict.json >$job/verdict.json
}

# encode FILE SOURCE [OPTION]...
encode() {
	file=$1 source=$2
	shift 2
	ffmpeg -v error -y -f lavfi -i "$source" "$@" "$file"
	give "$file"
}

pin() {
	encode "$@"
	exits 0 ct-expect --accept
}

matches() {
	encode "$@"
	exits 0 ct-expect
	has out '1 of 1 output matched'
}

# differs WORDS FILE SOURCE [OPTION]...
differs() {
	words=$1
	shift
	encode "$@"
	exits 1 ct-expect
	has out "$words"
}

lossless_sound() {
	pin a.flac sine=440:d=3
	matches a.flac sine=440:d=3 -compression_level 0 -metadata title=other
	differs 'has 0.1 s of sound, not 3' a.flac anullsrc=r=44100:cl=mono:d=0.1
	differs 'sounds different from 0.00 s' a.flac sine=441:d=3
	differs 'sounds different from 1.95 s' a.flac sine=440:d=3 -af 'volume=0:enable=gt(t\,2)'
	differs 'has a sample rate of 48000' a.flac sine=440:d=3:r=48000
	differs 'has 2 channels, not 1' a.flac sine=440:d=3 -ac 2
	differs 'ends in ".wav", not ".flac"' a.wav sine=440:d=3
}
check "lossless sound is compared sample by sample" lossless_sound

lossy_sound() {
	for ending in mp3 m4a opus; do
		for source in anoisesrc=d=2:seed=1:c=pink sine=440:d=2; do
			pin "a.$ending" "$source" -b:a 160k
			matches "a.$ending" "$source" -b:a 96k
		done
		differs 'sounds different' "a.$ending" sine=466:d=2
		differs 'sounds different' "a.$ending" sine=440:d=2 -af volume=0.5
	done
}
check "lossy sound survives another bit rate, and not a semitone or half the volume" lossy_sound

clip=testsrc2=s=160x120:r=8:d=2

video() {
	pin v.mp4 $clip -pix_fmt yuv420p -crf 19
	matches v.mp4 $clip -pix_fmt yuv420p -crf 23 -preset ultrafast
	differs 'has 15 frames, not 16, and differs from frame 6' v.mp4 $clip -vf 'select=n-5,setpts=N/8/TB'
	differs 'differs from frame 1 of 16' v.mp4 $clip -vf reverse
	differs 'differs from frame 9 of 16' v.mp4 $clip -vf 'drawbox=8:60:8:8:white:fill:enable=gte(n\,8)'
	differs 'all over' v.mp4 $clip -vf lutyuv=y=val+9
	differs 'has 16 frames a second, not 8' v.mp4 $clip -vf setpts=N/16/TB -r 16
	differs 'is 80 by 60 pixels' v.mp4 $clip -s 80x60
	differs 'has sound, and should have none' v.mp4 $clip -f lavfi -i sine=d=2
}
check "a video survives another encoder, and not a lost frame, a spot or a shade" video

animations() {
	for options in 'a.webp -c:v libwebp_anim' 'a.webp -lossless 1 -c:v libwebp_anim' a.gif 'a.png -f apng'; do
		# shellcheck disable=SC2086 # a file and its options
		set -- $options
		file=$1
		shift
		pin "$file" $clip "$@"
		matches "$file" $clip "$@"
		differs 'differs from frame 9 of 16' "$file" $clip -vf 'negate=enable=gte(n\,8)' "$@"
	done
	for file in a.jpg a.webp; do
		pin "$file" $clip -frames:v 1 -q:v "$([ "$file" = a.jpg ] && echo 2 || echo 95)"
		matches "$file" $clip -frames:v 1 -q:v "$([ "$file" = a.jpg ] && echo 5 || echo 80)"
		differs 'differs in' "$file" $clip -frames:v 1 -vf hflip
	done
	equal "$(find $references -type f | grep -c '')" 2
}
check "every frame of an animation counts, lossy pictures are compared, and old files go" animations

described() {
	encode v.mp4 $clip -f lavfi -i sine=d=2:r=48000 -pix_fmt yuv420p
	ct-expect --input >input.json
	json input.json '.files[0] | [.frames, .width, .height, .frame_rate, .pixel_format, .sample_rate, .channels,
		(.duration, .loudness | round)]' '[16,160,120,8,"yuv420p",48000,1,2,-21]'
}
check "assertions are given what ffmpeg finds" described

unreadable() {
	pin a.flac sine=d=1
	echo 'no sound' >a.flac
	give a.flac
	exits 1 ct-expect
	has out 'cannot be compared: ffmpeg'
	exits 1 ct-expect --accept
	equal "$(grep -c '' err)" 1
	has err 'ffmpeg'
}
check "what ffmpeg cannot read fails, and is not accepted" unreadable

other_files() {
	printf 'at 1\n<X object at 0x7f82aa10> in /home/a b/.cache/ct/runs/0123456789abcdef/ComfyUI/output/x_00001_.png\n' >a.txt
	give a.txt
	exits 0 ct-expect --accept
	printf 'at 1\r\n<X object at 0x55aa01ff20> in /tmp/c/runs/fedcba9876543210/ComfyUI/output/x_00004_.png\r\n' >a.txt
	give a.txt
	exits 0 ct-expect
	sed 's/at 1/at 2/' a.txt >b.txt
	give b.txt
	exits 1 ct-expect
	has out 'differs from byte 4 on'
}
check "other files are compared by content, short of addresses, the cache's path and line ends" other_files

without_content() {
	pin a.flac sine=d=1
	jq 'del(.outputs[].content)' $references/references.json >edited
	mv edited $references/references.json
	exits 0 ct-expect
	lacks out matched
	has out 'renew it with ct-expect --accept'
}
check "a reference with no content opens, and is never a match" without_content

lanes() {
	pin a.flac sine=440:d=1
	encode a.flac sine=880:d=1
	exits 0 ct-expect --accept --lane
	lane=$(jq -r .lane run/plan.json)
	matches a.flac sine=880:d=1
	mv "$references/$lane" $references/windows-cuda
	matches a.flac sine=440:d=1
	rm $references/references.json
	exits 0 ct-expect
	has out 'has references only for other lanes'
}
check "a lane's own references come before the shared ones" lanes
done_testing
