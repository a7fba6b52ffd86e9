#include "job/progress.h"

#include <stdio.h>

#include "base/clock.h"
#include "base/text.h"
#include "run/job.h"

#define REDRAW_SECONDS 0.2
#define BAR_WIDTH 20

static struct {
	char node[64];
	double done, total;
	double started, drawn;
	json *graph;
} progress;

void
progress_hear(const char *type, const json *data)
{
	if (same(type, "executing")) {
		snprintf(progress.node, sizeof(progress.node), "%s",
		         json_string_or(data, "display_node", ""));
		progress.total = 0;
	} else if (same(type, "progress")) {
		progress.done = json_number(data, "value");
		progress.total = json_number(data, "max");
	}
}

static void
add_bar(struct buf *line)
{
	buf_printf(line, "  [");
	for (int cell = 0; cell < BAR_WIDTH; cell++)
		buf_printf(line, "%c", cell < BAR_WIDTH * progress.done / progress.total ? '#' : '.');
	buf_printf(line, "] %.0f/%.0f", progress.done, progress.total);
}

void
progress_draw(const char *workflow)
{
	struct buf line = {0};

	if (progress.started == 0)
		progress.started = progress.drawn = clock_now();
	if (clock_now() - progress.drawn < REDRAW_SECONDS || !terminal_shows_progress())
		return;
	progress.drawn = clock_now();
	if (!progress.graph)
		progress.graph = json_load(job_prompt_path(workflow));
	buf_printf(&line, "%4.0f s  %s", progress.drawn - progress.started, workflow);
	if (*progress.node)
		buf_printf(
		    &line, ": %s",
		    json_string_or(json_get(progress.graph, progress.node), "class_type", progress.node));
	if (progress.total > 0)
		add_bar(&line);
	show_progress("%s", line.data);
	buf_free(&line);
}
