#include "lint/scan.h"

#include <errno.h>
#include <string.h>
#include <unistd.h>

#include "base/file.h"
#include "base/home.h"
#include "base/proc.h"
#include "base/text.h"
#include "run/plan.h"
#include "run/rundir.h"

#define TIMEOUT_SECONDS 300
/* ast-grep passes over a file that exceeds both, without a word. */
#define MAX_BYTES 3000000
#define MAX_LINES 200000

char *
scan_text(const char *file)
{
	struct buf bytes = {0};

	if (!file_read(strf("%s/%s", plan()->pack.dir, file), SOURCE_MAX_BYTES, &bytes))
		warn("%s is not checked: %s", file, strerror(errno));
	if (starts_with(bytes.data, BYTE_ORDER_MARK))
		buf_consume(&bytes, strlen(BYTE_ORDER_MARK));
	char *text = text_valid_utf8(buf_text(&bytes), bytes.length);
	buf_free(&bytes);
	return text;
}

/* ast-grep passes over a file that is not UTF-8, and obeys a pack's own comments to it. */
static void
copy_for_scanner(const char *file, const char *decoded, const char *folder)
{
	char *text = decoded ? copy_string(decoded) : scan_text(file);

	if (strlen(text) > MAX_BYTES && text_line_count(text) > MAX_LINES)
		warn("%s is not checked: it has more than %d lines and %d MB", file, MAX_LINES,
		     MAX_BYTES / 1000000);
	for (char *at = text; (at = strstr(at, "ast-grep-ignore")); at++)
		*at = 'A';
	file_write(strf("%s/%s", folder, text_valid_utf8(file, strlen(file))), text, strlen(text));
}

static json *
simplify(const json *raw)
{
	const json *range = json_get(raw, "range"), *variables = json_get(raw, "metaVariables");
	const char *id = json_string_or(raw, "ruleId", ""), *dot = strchr(id, '.');
	json *match = json_new_object(), *captures = json_set(match, "captures", json_new_object());

	json_set_string(match, "rule", copy_bytes(id, strcspn(id, ".")));
	json_set_string(match, "variant", dot ? dot + 1 : NULL);
	json_carry(match, raw, "file");
	json_carry(match, raw, "message");
	json_set_number(match, "line", json_number(json_get(range, "start"), "line") + 1);
	json_set_number(match, "end_line", json_number(json_get(range, "end"), "line") + 1);
	json_carry(match, json_get(range, "byteOffset"), "start");
	json_carry(match, json_get(range, "byteOffset"), "end");
	JSON_EACH_KEY (name, node, json_get(variables, "single"))
		json_set_string(captures, name, json_string(node, "text"));
	const json *from = json_get(json_get(variables, "single"), "FROM");
	if (from)
		json_carry(match, json_get(json_get(from, "range"), "byteOffset"), "start");
	JSON_EACH_KEY (name, text, json_get(variables, "transformed"))
		json_set(captures, name, json_share(text));
	return match;
}

struct reader {
	json *matches;
	const char *folder;
	size_t searched; /* bytes that are known to hold no newline */
};

/* As it comes: every match repeats its whole lines, which in a minified file is a lot. */
static void
take_matches(struct capture *capture)
{
	struct reader *reader = capture->context;
	const char *text = buf_text(&capture->out), *newline;
	size_t taken = 0;

	while ((newline = strchr(text + reader->searched, '\n'))) {
		json *raw = json_parse(text + taken, (size_t)(newline - text) - taken, NULL);
		const char *file = json_string(raw, "file");
		if (!file || !file_exists(strf("%s/%s", reader->folder, file)))
			die(EXIT_TOOL, "cannot read ast-grep's answer; run `make setup` in ct's source");
		json_add(reader->matches, simplify(raw));
		json_free(raw);
		reader->searched = taken = (size_t)(newline - text) + 1;
	}
	if (taken)
		buf_consume(&capture->out, taken);
	reader->searched = capture->out.length;
}

static int
by_position(const void *first, const void *second)
{
	const json *a = *(json *const *)first, *b = *(json *const *)second;
	int order = strcmp(json_string(a, "file"), json_string(b, "file"));

	if (!order)
		order = (int)(json_number(a, "start") - json_number(b, "start"));
	return order ? order : strcmp(json_string(a, "rule"), json_string(b, "rule"));
}

json *
scan_run(const struct scan *scan)
{
	const char *folder = strf("%s/lint-%ld", rundir_workspace(), (long)getpid());
	struct reader reader = {json_new_array(), folder, 0};
	struct capture said = {.progress = take_matches, .context = &reader};

	if (!scan->files.count)
		return reader.matches;
	const char *const *argv = WORDS(need_program("ast-grep"), "scan", "--json=stream", "--config",
	                                home_data(strf("rules/%s/sgconfig.yml", scan->language)),
	                                "--no-ignore=hidden", "--no-ignore=dot", "--no-ignore=exclude",
	                                "--no-ignore=global", "--no-ignore=parent", "--no-ignore=vcs");
	file_remove(folder);
	LIST_EACH (file, scan->files)
		copy_for_scanner(file, json_string(scan->decoded, file), folder);
	int status = proc_run(&(struct command){.argv = argv, .folder = folder}, TIMEOUT_SECONDS, &said);
	if (status == 0)
		take_matches(&said);
	file_remove(folder);
	if (status != 0)
		die(EXIT_TOOL, "ast-grep %s: %s", said.ending, text_last_lines(said.err.data, 8));
	json_object_array_sort(reader.matches, by_position);
	return reader.matches;
}

const char *
match_capture(const json *match, const char *name)
{
	return json_string(json_get(match, "captures"), name);
}
