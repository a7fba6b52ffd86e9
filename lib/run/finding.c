#include "run/finding.h"

#include "base/msg.h"
#include "base/record.h"
#include "base/repeats.h"
#include "base/text.h"

#define MAX_PRINTED_LINES 30

static const char *const severity_names[] = {[SEVERITY_WARNING] = "warning", [SEVERITY_ERROR] = "error"};

/* clang-format off */
static const struct record_key keys[] = {
	KEY(finding, rule), ENUM_KEY(finding, severity, severity_names), KEY(finding, message),
	KEY(finding, file), KEY(finding, line), OPTIONAL_KEY(finding, traceback),
	OPTIONAL_KEY(finding, nodes), OPTIONAL_KEY(finding, source), OPTIONAL_KEY(finding, picture),
	OPTIONAL_KEY(finding, variation), OPTIONAL_KEY(finding, case_id), OPTIONAL_KEY(finding, workflow),
	OPTIONAL_KEY(finding, package), OPTIONAL_KEY(finding, path), OPTIONAL_KEY(finding, module),
	OPTIONAL_KEY(finding, waivers_met), OPTIONAL_KEY(finding, waiver), OPTIONAL_KEY(finding, of),
	OPTIONAL_KEY(finding, is_old), OPTIONAL_KEY(finding, rerun), {0},
};
/* clang-format on */

struct finding
finding_load(json *document)
{
	struct finding finding = {.rule = "", .message = "", .document = document};

	record_load(document, keys, &finding);
	return finding;
}

void
finding_save(struct finding *finding)
{
	record_save(finding->document, keys, finding);
}

bool
finding_next(struct json_cursor *cursor, struct finding *finding)
{
	json *document = NULL;
	bool is_found = json_next_item(cursor, &document);

	*finding = finding_load(document);
	return is_found;
}

json *
finding_append(json *findings, struct finding finding)
{
	finding.document = json_add(findings, json_new_object());
	finding_save(&finding);
	return finding.document;
}

json *
finding_add(json *findings, enum severity severity, const char *rule, const char *format, ...)
{
	struct buf message = {0};
	va_list args;

	va_start(args, format);
	buf_vprintf(&message, format, args);
	va_end(args);
	json *document = finding_append(findings, (struct finding){rule, severity, .message = message.data});
	buf_free(&message);
	return document;
}

void
finding_locate(json *document, const char *file, long line)
{
	struct finding finding = finding_load(document);

	finding.file = file;
	finding.line = line;
	finding_save(&finding);
}

const char *
severity_name(enum severity severity)
{
	return severity_names[severity];
}

const char *
findings_sum_up(const json *findings)
{
	const char *first = NULL;
	size_t errors = 0;

	FINDING_EACH (finding, findings)
		if (finding.severity == SEVERITY_ERROR && errors++ == 0)
			first = finding.message;
	return errors > 1 ? strf("%s (and %zu more error%s)", first, errors - 1, plural(errors - 1)) : first;
}

char *
finding_describe(struct finding finding)
{
	const char *place = !finding.file  ? ""
	                    : finding.line ? strf("%s:%ld: ", finding.file, finding.line)
	                                   : strf("%s: ", finding.file);

	return strf("%s%s: %s [%s]%s%s", place, severity_names[finding.severity], finding.message,
	            finding.rule, finding.rerun ? "; rerun: " : "", text_or(finding.rerun, ""));
}

void
finding_add_line(json *repeats, struct finding finding, const char *line)
{
	repeats_add(repeats, strf("%s %s", severity_names[finding.severity], finding.rule), finding.message,
	            line);
}

void
findings_print(const json *findings, const char *indent)
{
	json *repeats = json_new_object();

	FINDING_EACH (finding, findings) {
		if (is_verbose())
			say("%s%s", indent, finding_describe(finding));
		else
			finding_add_line(repeats, finding, finding_describe(finding));
	}
	struct list lines = repeats_lines(repeats, MAX_PRINTED_LINES);
	LIST_EACH (line, lines)
		say("%s%s", indent, line);
	json_free(repeats);
}

bool
findings_share_cause(json *a, json *b)
{
	struct finding one = finding_load(a), other = finding_load(b);

	return same(one.rule, other.rule) && same(one.file, other.file) && one.line == other.line;
}

json *
finding_of_same_cause(const json *findings, json *finding)
{
	JSON_EACH (other, findings)
		if (findings_share_cause(other, finding))
			return other;
	return NULL;
}

bool
findings_have_place(const json *findings, const char *file, long line, enum severity least)
{
	FINDING_EACH (finding, findings)
		if (line && finding.line == line && same(finding.file, file) && finding.severity >= least)
			return true;
	return false;
}
