#include "run/finding.h"

#include "base/text.h"

json *
finding_add(json *findings, enum severity severity, const char *rule, const char *format, ...)
{
	json *finding = json_add(findings, json_new_object());
	struct buf message = {0};
	va_list args;

	va_start(args, format);
	buf_vprintf(&message, format, args);
	va_end(args);
	json_set_string(finding, "rule", rule);
	json_set_string(finding, "severity", severity == SEVERITY_ERROR ? "error" : "warning");
	json_set_string(finding, "message", message.data);
	finding_locate(finding, NULL, 0);
	buf_free(&message);
	return finding;
}

void
finding_locate(json *finding, const char *file, long line)
{
	json_set_string(finding, "file", file);
	json_set(finding, "line", line > 0 ? json_object_new_int64(line) : NULL);
}

bool
finding_is_error(const json *finding)
{
	return same(json_string(finding, "severity"), "error");
}

const char *
findings_sum_up(const json *findings)
{
	const char *first = NULL;
	size_t errors = 0;

	JSON_EACH (finding, findings)
		if (finding_is_error(finding) && errors++ == 0)
			first = json_string_or(finding, "message", "");
	return errors > 1 ? strf("%s (and %zu more error%s)", first, errors - 1, plural(errors - 1)) : first;
}

char *
finding_describe(const json *finding)
{
	struct buf line = {0};

	if (json_string(finding, "file")) {
		buf_printf(&line, "%s:", json_string(finding, "file"));
		if (json_get(finding, "line"))
			buf_printf(&line, "%.0f:", json_number(finding, "line"));
		buf_printf(&line, " ");
	}
	buf_printf(&line, "%s: %s [%s]", json_string_or(finding, "severity", "warning"),
	           json_string_or(finding, "message", ""), json_string_or(finding, "rule", ""));
	return line.data;
}
