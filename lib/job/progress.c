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
} ticker;

void
ticker_hear(const char *type, const json *data)
{
	if (same(type, "executing")) {
		snprintf(ticker.node, sizeof(ticker.node), "%s", json_string_or(data, "display_node", ""));
		ticker.total = 0;
	} else if (same(type, "progress")) {
		ticker.done = json_number(data, "value");
		ticker.total = json_number(data, "max");
	}
}

static void
add_bar(struct buf *line)
{
	buf_printf(line, "  [");
	for (int cell = 0; cell < BAR_WIDTH; cell++)
		buf_printf(line, "%c", cell < BAR_WIDTH * ticker.done / ticker.total ? '#' : '.');
	buf_printf(line, "] %.0f/%.0f", ticker.done, ticker.total);
}

void
ticker_draw(const char *workflow)
{
	struct buf line = {0};

	if (ticker.started == 0)
		ticker.started = ticker.drawn = clock_now();
	if (clock_now() - ticker.drawn < REDRAW_SECONDS || !terminal_shows_progress())
		return;
	ticker.drawn = clock_now();
	if (!ticker.graph)
		ticker.graph = json_load(job_prompt_path(workflow));
	buf_printf(&line, "%4.0f s  %s", ticker.drawn - ticker.started, workflow);
	if (*ticker.node)
		buf_printf(&line, ": %s",
		           json_string_or(json_get(ticker.graph, ticker.node), "class_type", ticker.node));
	if (ticker.total > 0)
		add_bar(&line);
	show_progress("%s", line.data);
	buf_free(&line);
}
