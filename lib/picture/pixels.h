/* Pictures as pixels alone, whatever else their PNG files say. */
#ifndef CT_PICTURE_PIXELS_H
#define CT_PICTURE_PIXELS_H

#include "picture/picture.h"

struct pixel_difference {
	size_t count;     /* of the pixels that are further apart than the tolerance */
	unsigned largest; /* in any channel, out of 255 */
};

/* Append a PNG file without its metadata, gamma included, to png. NULL, or why it cannot be read. */
const char *pixels_read_bare(const char *path, struct buf *png);
/* Decode that. NULL, or why not. Free pixels. */
const char *pixels_load(const char *path, struct picture *picture);
/* Black, with no shape in the alpha channel either. */
bool pixels_are_black(const struct picture *picture);
/* In the channel where they are furthest apart. */
unsigned pixel_distance(const unsigned char *a, const unsigned char *b);
/* Of two pictures of one size. The first becomes a faint grey copy, red where they differ. */
struct pixel_difference pixels_subtract(struct picture *from, const struct picture *other,
                                        unsigned tolerance);
void pixels_save(const char *path, const struct picture *picture);

#endif
