/* Sound, video and pictures other than a still PNG, as ffmpeg decodes them. */
#ifndef CT_EXPECT_MEDIA_H
#define CT_EXPECT_MEDIA_H

#include "base/json.h"
#include "expect/decoder.h"

/* Whether ffmpeg is the one to read a file of this name. */
bool media_is_named(const char *filename);
/* The ending of path says what it may be. A missing ffmpeg ends the program. */
struct media media_load(const char *path);
void media_free(struct media *media);
/* Add what assertions are given of it, as ct-expect(1) lists that. */
void media_describe(const char *path, json *into);

#endif
