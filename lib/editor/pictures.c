#include "editor/pictures.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/file.h"
#include "base/text.h"
#include "picture/pixels.h"
#include "run/rundir.h"

/* Sockets stand out from a node's edge. */
#define MARGIN 8
#define NAME_LIMIT 60

static unsigned
within(double position, unsigned size)
{
	return (unsigned)fmin(fmax(position, 0), size);
}

static struct picture
cut_out(const struct picture *screen, const json *box)
{
	double x = json_number(box, "x"), y = json_number(box, "y");
	unsigned left = within(x - MARGIN, screen->width), top = within(y - MARGIN, screen->height);
	unsigned right = within(x + fabs(json_number(box, "width")) + MARGIN, screen->width);
	unsigned bottom = within(y + fabs(json_number(box, "height")) + MARGIN, screen->height);
	struct picture part = {.width = right - left, .height = bottom - top};

	part.pixels = allocate((size_t)part.width * part.height * sizeof(*part.pixels) + 1);
	for (size_t row = 0; row < part.height; row++)
		memcpy(part.pixels + row * part.width, screen->pixels + (top + row) * screen->width + left,
		       part.width * sizeof(*part.pixels));
	return part;
}

void
pictures_cut_out(const char *screenshot, const json *boxes, const char *renderer, json *pictures)
{
	struct picture screen = {0};

	if (!json_count(boxes) || pixels_load(screenshot, &screen))
		return;
	JSON_EACH_KEY (node, box, boxes) {
		/* Names may differ only in case, or in what a file name cannot hold. */
		const char *path =
		    strf("editor/%s/%s-%.8s.png", renderer, path_safe_name(text_shorten(node, NAME_LIMIT)),
		         text_digest(node, strlen(node)));
		struct picture part = cut_out(&screen, box);
		if (part.width && part.height) {
			pixels_save(run_path("%s", path), &part);
			if (!json_has(pictures, node))
				json_set(pictures, node, json_new_object());
			json_set_string(json_get(pictures, node), renderer, path);
		}
		free(part.pixels);
	}
	free(screen.pixels);
}
