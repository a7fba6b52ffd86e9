#include "lint/lint.h"

#include <stdlib.h>
#include <string.h>

#include "base/file.h"
#include "base/text.h"
#include "lint/scan.h"
#include "run/job.h"
#include "run/pack_files.h"
#include "run/plan.h"
#include "run/waiver.h"

#define MARKER "ct: ignore["
#define MAX_MESSAGE_BYTES 400

struct place {
	const char *file;
	long line, end_line;
};

struct lint
lint_begin(enum level level)
{
	struct step *step = step_begin(level);

	if (!is_folder(plan()->pack.dir))
		die(EXIT_USAGE, "the pack is no longer at %s; run ct-init again", plan()->pack.dir);
	struct list all = pack_files(plan()->pack.dir), files = {0};
	LIST_EACH (file, all)
		if (!starts_with(file, REFERENCES "/"))
			list_add(&files, file);
	return (struct lint){step, files};
}

char *
lint_path(const char *file)
{
	return strf("%s/%s", plan()->pack.dir, file);
}

struct list
lint_files(const struct lint *lint, const char *ending)
{
	struct list files = {0};

	LIST_EACH (file, lint->files)
		if (ends_with(file, ending) && file_exists(lint_path(file)) && !is_folder(lint_path(file)))
			list_add(&files, file);
	return files;
}

/* Add {"LINE RULE": true} for what a line's comment suppresses: on that line, or the next if it is alone. */
static void
note_suppression(json *suppressed, const char *text, long line)
{
	const char *marker = strstr(text, MARKER);

	if (!marker)
		return;
	const char *before = text_trim(copy_bytes(text, (size_t)(marker - text)));
	const char *inside = marker + strlen(MARKER);
	struct list ids = text_split(copy_bytes(inside, strcspn(inside, "]")), ", ");
	if (!ends_with(before, "#") && !ends_with(before, "//") && !ends_with(before, "/*"))
		return;
	bool alone = strspn(before, "#/*\xEF\xBB\xBF") == strlen(before);
	LIST_EACH (id, ids)
		json_set_flag(suppressed, strf("%ld %s", line + alone, id), true);
}

static const json *
suppressions(const char *file)
{
	static json *by_file;
	struct buf source = {0};

	if (!by_file)
		by_file = json_new_object();
	if (json_has(by_file, file))
		return json_get(by_file, file);
	json *suppressed = json_set(by_file, file, json_new_object());
	file_read(lint_path(file), SOURCE_MAX_BYTES, &source);
	char *text = source.data;
	for (long line = 1; text; line++) {
		char *newline = strchr(text, '\n');
		if (newline)
			*newline++ = '\0';
		note_suppression(suppressed, text, line);
		text = newline;
	}
	buf_free(&source);
	return suppressed;
}

static const char *
waiver_by_comment(const char *id, struct place place)
{
	bool is_suppressed =
	    place.line && (json_has(suppressions(place.file), strf("%ld %s", place.line, id)) ||
	                   json_has(suppressions(place.file), strf("%ld %s", place.end_line, id)));

	return is_suppressed ? "a comment on its line" : NULL;
}

static bool
is_repeat(const char *id, enum severity severity, struct place place, const char *message)
{
	static json *seen;
	const char *key =
	    strf("%s %d %s:%ld %s", id, severity, place.file ? place.file : "", place.line, message);

	if (!seen)
		seen = json_new_object();
	bool repeat = json_has(seen, key);
	json_set_flag(seen, key, true);
	return repeat;
}

void
lint_add(struct lint *lint, json *document)
{
	struct finding finding = finding_load(document);

	finding.waiver =
	    waiver_by_comment(finding.rule, (struct place){finding.file, finding.line, finding.line});
	finding_append(lint->step->findings, finding);
}

static void
report(struct lint *lint, const char *id, enum severity severity, struct place place, const char *message)
{
	const struct rule *rule = rule_named(id);

	if (!rule || !rule_is_checked_by(rule, lint->step->level) || is_repeat(id, severity, place, message))
		return;
	/* A message may quote code of any length. */
	struct list words = text_split(message, " \t\r\n");
	const char *line = text_shorten(list_join(&words, " "), MAX_MESSAGE_BYTES);
	finding_append(lint->step->findings, (struct finding){id, severity, line, place.file, place.line,
	                                                      .waiver = waiver_by_comment(id, place)});
}

static enum severity
usual_severity(const char *id)
{
	return rule_named(id) ? rule_named(id)->severity : SEVERITY_WARNING;
}

void
lint_report(struct lint *lint, const char *rule, const char *file, long line, const char *message)
{
	report(lint, rule, usual_severity(rule), (struct place){file, line, line}, message);
}

void
lint_report_match_as(struct lint *lint, const json *match, enum severity severity)
{
	struct place place = {json_string(match, "file"), (long)json_number(match, "line"),
	                      (long)json_number(match, "end_line")};

	report(lint, json_string(match, "rule"), severity, place, json_string_or(match, "message", ""));
}

void
lint_report_match(struct lint *lint, const json *match)
{
	lint_report_match_as(lint, match, usual_severity(json_string(match, "rule")));
}
