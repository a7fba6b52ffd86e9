#include "diff/change.h"

void
change_add(json *changes, const char *kind, const char *subject, const char *effect, const char *format, ...)
{
	json *change = json_add(changes, json_new_object());
	struct buf message = {0};
	va_list args;

	va_start(args, format);
	buf_vprintf(&message, format, args);
	va_end(args);
	json_set_string(change, "kind", kind);
	json_set_string(change, "subject", subject);
	json_set_flag(change, "breaking", effect != NULL);
	json_set_string(change, "message", message.data);
	json_set_string(change, "effect", effect);
	buf_free(&message);
}

const char *
change_describe(const json *change)
{
	return strf("%s: %s; %s", json_string(change, "subject"), json_string(change, "message"),
	            json_string(change, "effect"));
}
