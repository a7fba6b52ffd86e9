/* An H.264 video, made by streaming JPEG frames to ffmpeg. A program makes one. */
#ifndef CT_BROWSER_VIDEO_H
#define CT_BROWSER_VIDEO_H

#include "base/mem.h"

#define VIDEO_FPS 5

/* The path of an ffmpeg that can encode H.264. Its absence ends the program with a remedy. */
char *video_need_encoder(void);
/* Start the encoder, for frames of about this size. */
void video_open(int width, int height);
/* Frames from here on show this picture, which is taken over. */
void video_show(struct buf jpeg);

/* Each of these returns NULL, or how the encoder failed. */

/* Make the video this long, as far as the encoder takes frames until the deadline. Waits out the rest. */
const char *video_extend(double seconds, double deadline);
/* End on a last picture, which is taken over and held for a moment, and publish the file. */
const char *video_close(double seconds, struct buf last, const char *path);

#endif
