#include "picture/thumbnail.h"

#include <stdlib.h>

#include "base/file.h"
#include "base/sys.h"
#include "base/text.h"
#include "picture/pixels.h"
#include "run/rundir.h"

/* About twice the size of a card, for dense screens. */
#define MAX_WIDTH 640
#define MAX_HEIGHT 360
#define MAX_PNG_BYTES (64 * MIB)

static char *
thumbnail_path(const char *path)
{
	return strf("thumbnails/%s", path);
}

static unsigned
parts(unsigned whole, unsigned part)
{
	return (whole + part - 1) / part;
}

/* The mean of the square that starts here, or of as much of it as the picture has. */
static void
average(const struct picture *picture, unsigned left, unsigned top, unsigned side, uint8_t *mean)
{
	unsigned sums[4] = {0}, count = 0;

	for (size_t y = top; y < top + side && y < picture->height; y++) {
		for (size_t x = left; x < left + side && x < picture->width; x++, count++) {
			const uint8_t *pixel = (const uint8_t *)&picture->pixels[y * picture->width + x];
			for (size_t channel = 0; channel < COUNT(sums); channel++)
				sums[channel] += pixel[channel];
		}
	}
	for (size_t channel = 0; count && channel < COUNT(sums); channel++)
		mean[channel] = (uint8_t)(sums[channel] / count);
}

static struct picture
shrink(const struct picture *picture)
{
	unsigned across = parts(picture->width, MAX_WIDTH), down = parts(picture->height, MAX_HEIGHT);
	unsigned side = across > down ? across : down;
	struct picture small = {.width = parts(picture->width, side), .height = parts(picture->height, side)};

	small.pixels = allocate((size_t)small.width * small.height * sizeof(*small.pixels));
	for (unsigned y = 0; y < small.height; y++)
		for (unsigned x = 0; x < small.width; x++)
			average(picture, x * side, y * side, side,
			        (uint8_t *)&small.pixels[y * small.width + x]);
	return small;
}

void
thumbnail_save(const char *path, const struct picture *picture)
{
	struct picture small = shrink(picture);

	pixels_save(run_path("%s", thumbnail_path(path)), &small);
	free(small.pixels);
}

const char *
thumbnail_find(const char *path)
{
	const char *thumbnail = thumbnail_path(path);
	double written = sys_modified_seconds(run_path("%s", path));

	return written > 0 && sys_modified_seconds(run_path("%s", thumbnail)) >= written ? thumbnail : NULL;
}

const char *
thumbnail_make(const char *path)
{
	struct picture picture = {0};
	struct buf png = {0};

	if (path_climbs(path))
		return NULL;
	if (thumbnail_find(path))
		return thumbnail_path(path);
	bool readable =
	    file_read(run_path("%s", path), MAX_PNG_BYTES, &png) && !picture_decode(&png, &picture);
	if (readable)
		thumbnail_save(path, &picture);
	free(picture.pixels);
	buf_free(&png);
	return readable ? thumbnail_path(path) : NULL;
}
