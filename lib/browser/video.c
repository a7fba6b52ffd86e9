#include "browser/video.h"

#include <errno.h>
#include <signal.h>
#include <stdlib.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/file.h"
#include "base/home.h"
#include "base/proc.h"
#include "base/text.h"
#include "base/wake.h"
#include "run/rundir.h"

/* For one frame, and for closing the file. */
#define PATIENCE_SECONDS 60
/* Players refuse much more. */
#define MAX_HEIGHT 2160
#define LAST_PICTURE_FRAMES VIDEO_FPS

static struct {
	struct proc encoder;
	int pipe;
	char *file, *log;
	struct buf picture, frame; /* the latest, and the one on its way to the encoder */
	size_t sent, frames;
} video;

char *
video_need_encoder(void)
{
	char *ffmpeg = find_program("ffmpeg");
	const char *remedy = "(`make setup` in ct's source does), or use the execution_light level, which "
	                     "makes no videos";

	if (!ffmpeg)
		die(EXIT_TOOL, "cannot find ffmpeg; install it %s", remedy);
	if (!contains(proc_output(WORDS(ffmpeg, "-hide_banner", "-encoders")), " libx264 "))
		die(EXIT_TOOL, "%s has no libx264 encoder; install an ffmpeg that has %s", ffmpeg, remedy);
	return ffmpeg;
}

static void
clean_up(void)
{
	proc_stop(&video.encoder, 0);
	unlink(video.file);
	unlink(video.log);
}

/* yuv420p needs even sides, and browsers expect the limited range. Newer ffmpegs take colour tags only from
 * the frames. */
static char *
picture_filter(int width, int height)
{
	if (height > MAX_HEIGHT) {
		width = width * MAX_HEIGHT / height;
		height = MAX_HEIGHT;
	}
	return strf("scale=%d:%d:out_range=tv,setsar=1,format=yuv420p,"
	            "setparams=color_primaries=bt709:color_trc=iec61966-2-1",
	            width / 2 * 2, height / 2 * 2);
}

void
video_open(int width, int height)
{
	struct list argv = {0};
	int ends[2];

	video.file = live_path("%ld.mp4", (long)getpid());
	video.log = live_path("%ld.ffmpeg", (long)getpid());
	list_add(&argv, need_program("ffmpeg"));
	list_extend(&argv,
	            WORDS("-loglevel", "error", "-probesize", "32", "-f", "image2pipe", "-c:v", "mjpeg"));
	list_extend(&argv, WORDS("-framerate", strf("%d", VIDEO_FPS), "-i", "-"));
	list_extend(&argv, WORDS("-vf", picture_filter(width, height), "-color_range", "tv"));
	list_extend(&argv, WORDS("-colorspace", "bt470bg", "-c:v", "libx264", "-preset", "ultrafast"));
	/* More threads would take memory and time from the workflow. */
	list_extend(&argv, WORDS("-threads", "1", "-movflags", "+faststart", "-y", video.file));
	int log = file_open_log(video.log);
	make_pipe(ends);
	signal(SIGPIPE, SIG_IGN);
	atexit(clean_up);
	video.encoder = proc_start(&(struct command){.argv = argv.items, .fds = {ends[0], 0, log}});
	close(ends[0]);
	close(log);
	set_nonblocking(video.pipe = ends[1]);
}

void
video_show(struct buf jpeg)
{
	buf_free(&video.picture);
	video.picture = jpeg;
}

static const char *
describe_failure(void)
{
	struct buf said = {0};

	if (!proc_wait(&video.encoder, clock_now() + 1))
		return "ffmpeg stopped working on the video";
	file_read_from(video.log, 0, KIB, &said);
	return strf("ffmpeg %s%s%s", proc_describe_end(&video.encoder), said.length ? ": " : "",
	            text_last_lines(buf_text(&said), 1));
}

static bool
is_behind(size_t frames)
{
	return video.picture.length && (video.frames < frames || video.sent < video.frame.length);
}

/* Write what the pipe takes by the deadline. False when the encoder has gone. */
static bool
feed(size_t frames, double deadline)
{
	while (is_behind(frames)) {
		if (video.sent == video.frame.length) {
			buf_free(&video.frame);
			buf_add(&video.frame, video.picture.data, video.picture.length);
			video.sent = 0;
			video.frames++;
		}
		ssize_t written =
		    write(video.pipe, video.frame.data + video.sent, video.frame.length - video.sent);
		if (written > 0)
			video.sent += (size_t)written;
		else if (errno != EAGAIN && errno != EINTR)
			return false;
		else if (clock_now() < deadline)
			wake_poll(&(struct pollfd){.fd = video.pipe, .events = POLLOUT}, 1, deadline);
		else
			break;
	}
	return true;
}

static size_t
frames_in(double seconds)
{
	return (size_t)(seconds * VIDEO_FPS) + 1;
}

const char *
video_extend(double seconds, double deadline)
{
	return !feed(frames_in(seconds), deadline) || proc_wait(&video.encoder, deadline) ? describe_failure()
	                                                                                  : NULL;
}

/* However far behind the encoder is, it is waited for while it makes progress. */
static bool
drain(size_t frames)
{
	while (is_behind(frames)) {
		size_t before = video.frames;
		if (!feed(frames, clock_now() + PATIENCE_SECONDS) ||
		    (video.frames == before && is_behind(frames)))
			return false;
	}
	return true;
}

const char *
video_close(double seconds, struct buf last, const char *path)
{
	if (!drain(frames_in(seconds)))
		return describe_failure();
	if (last.length)
		video_show(last);
	if (!drain(video.frames + LAST_PICTURE_FRAMES))
		return describe_failure();
	close(video.pipe);
	proc_wait(&video.encoder, clock_now() + PATIENCE_SECONDS);
	if (proc_exit_code(&video.encoder) != 0)
		return describe_failure();
	folder_make(path_parent(path));
	if (rename(video.file, path) < 0)
		die(EXIT_TOOL, "cannot write %s:", path);
	return NULL;
}
