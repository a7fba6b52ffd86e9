/* Made-up pictures, sound and video, with real content. The same name gives the same file. */
#ifndef CT_SUPPLY_MEDIA_H
#define CT_SUPPLY_MEDIA_H

#include <stdbool.h>

struct picture_size {
	unsigned width, height;
};

/* A PNG of a landscape, with no symmetry. With a mask, a part of it is transparent. */
void media_make_picture(const char *path, const char *name, struct picture_size size, bool with_mask);
/* A WAV of a few seconds, with a different tune in each of two channels. */
void media_make_sound(const char *path, const char *name);
/* An MP4 with sound. False when there is no ffmpeg that can. */
bool media_make_video(const char *path, const char *name, int seconds);

#endif
