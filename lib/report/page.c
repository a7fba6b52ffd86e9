#include "report/page.h"

#include <stdlib.h>
#include <string.h>

#include "base/file.h"
#include "base/home.h"
#include "base/text.h"
#include "picture/thumbnail.h"
#include "report/cases.h"
#include "report/failure.h"
#include "report/skips.h"
#include "report/wording.h"
#include "run/level.h"
#include "run/rundir.h"
#include "run/status.h"

/* A page on file:// cannot read other files, so it carries this much of the end of each log. */
#define FAILED_LOG_BYTES (32 * KIB)
#define PASSED_LOG_BYTES (4 * KIB)
#define TIMELINE_BYTES MIB

/* {path, text, cut}, or NULL when the log is missing or empty. */
static json *
log_excerpt(const char *path, size_t limit)
{
	const char *absolute = run_path("%s", path);
	struct buf end = {0};

	if (!file_size(absolute))
		return NULL;
	file_read_from(absolute, 0, limit, &end);
	bool cut = (size_t)file_size(absolute) > limit;
	const char *newline = cut ? memchr(end.data, '\n', end.length / 2) : NULL;
	if (newline)
		buf_consume(&end, (size_t)(newline + 1 - end.data));

	json *excerpt = json_new_object();
	char *text = text_printable(end.data, end.length);
	json_set_string(excerpt, "path", path);
	json_set_string(excerpt, "text", text);
	json_set_flag(excerpt, "cut", cut);
	free(text);
	buf_free(&end);
	return excerpt;
}

/* The path of what its card shows: a screenshot, or else the first PNG that it made. */
static const char *
card_picture(const json *workflow)
{
	const char *path = json_string_or(workflow, "screenshot", json_string(workflow, "static_screenshot"));

	JSON_EACH (output, json_get(workflow, "outputs"))
		if (!path && ends_with(json_string(output, "path"), ".png"))
			path = json_string(output, "path");
	return path;
}

static json *
workflow_records(const json *workflow, bool hurry)
{
	const char *name = json_string(workflow, "name");
	size_t limit = has_status(workflow, STATUS_PASS) ? PASSED_LOG_BYTES : FAILED_LOG_BYTES;
	const char *picture = card_picture(workflow);
	json *records = json_new_object();

	if (picture)
		json_set_string(records, "thumbnail",
		                hurry ? thumbnail_find(picture) : thumbnail_make(picture));
	json_set(records, "log", log_excerpt(strf("logs/%s.log", name), limit));
	json_set(records, "console", log_excerpt(strf("logs/%s_console.log", name), limit));
	json_set(records, "timeline", log_excerpt(strf("logs/%s_resources.csv", name), TIMELINE_BYTES));
	return records;
}

/* Without what their workflows tell. */
static json *
failed_levels(const json *results)
{
	struct failures failures = failures_of_run(results);
	json *entries = json_new_array();

	for (size_t i = 0; i < failures.count; i++)
		if (failures.items[i].entry && !json_has(failures.items[i].entry, "source"))
			json_add(entries, json_share((json *)failures.items[i].entry));
	return entries;
}

static json *
page_data(json *results)
{
	json *data = json_new_object();
	json *ladder = json_set(data, "ladder", json_new_object());
	json *records = json_set(data, "records", json_new_array());
	/* An interrupted run must end soon. */
	bool hurry = json_flag(results, "unfinished");

	json_set(data, "results", json_share(results));
	for (enum level level = 0; level < LEVEL_COUNT; level++)
		json_set_string(ladder, levels[level].name, levels[level].summary);
	JSON_EACH (workflow, json_get(results, "workflows"))
		json_add(records, workflow_records(workflow, hurry));
	json_set(data, "cases", hurry ? NULL : cases_to_show());
	json_set(data, "states", wording_states());
	json_set(data, "skips", skips_of_run(results));
	json_set(data, "failed_levels", failed_levels(results));
	json_set(data, "server_log", log_excerpt("server.log", FAILED_LOG_BYTES));
	json_set(data, "session_log", log_excerpt("session.log", FAILED_LOG_BYTES));
	return data;
}

/* Without a '<', nothing in the data can end the script element that holds it. */
static void
write_data(FILE *page, json *data)
{
	for (const char *at = json_text(data); *at; at++) {
		if (*at == '<')
			fputs("\\u003c", page);
		else
			putc(*at, page);
	}
	putc('\n', page);
}

static const char *
asset(const char *name)
{
	struct buf text = {0};

	home_read(strf("report/%s", name), &text);
	return text.data;
}

/* In the template, a line "@data" stands for the data, and "@FILE" for that file of lib/share/report/. */
void
page_publish(json *results, json *measured)
{
	struct list lines = text_split(asset("template.html"), "\n");
	json *data = page_data(results);
	struct draft page = draft_open(run_path("index.html"));

	json_set(data, "lines", json_share(measured));
	LIST_EACH (line, lines) {
		if (same(line, "@data"))
			write_data(page.stream, data);
		else if (line[0] == '@')
			fputs(asset(line + 1), page.stream);
		else
			fprintf(page.stream, "%s\n", line);
	}
	draft_publish(&page);
}
