#include "picture/sheet.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "picture/pixels.h"

#define COLUMNS 3
#define CELL_WIDTH 384U
#define CELL_HEIGHT 256U
#define MARGIN 6U
#define BACKGROUND 0x80

static double
scale_of(const struct picture *picture)
{
	return fmin((double)CELL_WIDTH / picture->width, (double)CELL_HEIGHT / picture->height);
}

static void
draw(struct picture *sheet, unsigned top, unsigned column, const struct picture *picture, double scale)
{
	uint32_t *corner =
	    sheet->pixels + (size_t)top * sheet->width + MARGIN + (size_t)column * (CELL_WIDTH + MARGIN);

	for (size_t y = 0; y < (size_t)(picture->height * scale); y++)
		for (size_t x = 0; x < (size_t)(picture->width * scale); x++)
			corner[y * sheet->width + x] =
			    picture->pixels[(size_t)((double)y / scale) * picture->width +
			                    (size_t)((double)x / scale)];
}

static void
grow(struct picture *sheet, unsigned rows)
{
	static const unsigned char grey[] = {BACKGROUND, BACKGROUND, BACKGROUND, 0xff};
	size_t before = (size_t)sheet->width * sheet->height;

	sheet->width = COLUMNS * (CELL_WIDTH + MARGIN) + MARGIN;
	sheet->height += rows;
	sheet->pixels =
	    reallocate(sheet->pixels, (size_t)sheet->width * sheet->height * sizeof(*sheet->pixels));
	for (size_t i = before; i < (size_t)sheet->width * sheet->height; i++)
		memcpy(&sheet->pixels[i], grey, sizeof(grey));
}

bool
sheet_add_row(struct picture *sheet, const char *before, const char *after)
{
	struct picture old = {0}, new = {0};
	bool are_pictures = !pixels_load(before, &old) && !pixels_load(after, &new);
	unsigned top = sheet->height + MARGIN;

	if (are_pictures) {
		double scale = fmin(scale_of(&old), scale_of(&new));
		grow(sheet, (unsigned)(fmax(old.height, new.height) * scale) + 2 * MARGIN);
		draw(sheet, top, 0, &old, scale);
		draw(sheet, top, 1, &new, scale);
		if (old.width == new.width && old.height == new.height) {
			pixels_subtract(&old, &new, 0);
			draw(sheet, top, 2, &old, scale);
		}
	}
	free(old.pixels);
	free(new.pixels);
	return are_pictures;
}
