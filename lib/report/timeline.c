#include "report/timeline.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/file.h"

#define MAX_POINTS 200
#define MAX_CSV_BYTES (64 * MIB)

struct sample {
	double seconds, ram, vram;
};

/* The number at the start of a row, or NAN. The row moves on to its next field. */
static double
take_field(char **row)
{
	char *end;
	double number = strtod(*row, &end);

	if (end == *row)
		number = NAN;
	*row = end + (*end == ',');
	return number;
}

static void
add_point(json *points, struct sample sample)
{
	json *point = json_add(points, json_new_object());

	json_set_number(point, "t", sample.seconds);
	json_set_number(point, "ram", sample.ram);
	if (isfinite(sample.vram))
		json_set_number(point, "vram", sample.vram);
}

json *
timeline_load(const char *path)
{
	const struct sample none = {NAN, NAN, NAN};
	json *points = json_new_array();
	struct buf text = {0};
	size_t rows = 0, taken = 0;

	file_read_from(path, 0, MAX_CSV_BYTES, &text);
	for (size_t i = 0; i < text.length; i++)
		rows += text.data[i] == '\n';

	struct sample most = none;
	char *rest;
	for (char *row = strtok_r(text.data, "\n", &rest); row; row = strtok_r(NULL, "\n", &rest)) {
		double seconds = take_field(&row), ram = take_field(&row), vram = take_field(&row);
		if (!isfinite(seconds) || !isfinite(ram))
			continue;
		most = (struct sample){seconds, fmax(most.ram, ram), fmax(most.vram, vram)};
		if (taken++ % (rows / MAX_POINTS + 1) == 0) {
			add_point(points, most);
			most = none;
		}
	}
	if (isfinite(most.seconds))
		add_point(points, most);
	buf_free(&text);
	return points;
}
