#include "server/log_excerpt.h"

#include <stdlib.h>
#include <string.h>

#include "base/clock.h"
#include "base/file.h"
#include "base/text.h"
#include "run/plan.h"
#include "run/rundir.h"
#include "server/http.h"
#include "server/server.h"

#define KEPT_AT_EACH_END MIB

static json *
remote_entries(const char *server)
{
	return json_get(http_json(http_get(server, "/internal/logs/raw", clock_now() + 5)), "entries");
}

json *
log_excerpt_mark(const char *server)
{
	server_sync_log();
	if (!plan_is_attached())
		return json_object_new_int64(file_size(run_path("server.log")));
	json *entries = remote_entries(server);
	return json_new_string(json_string_or(json_at(entries, json_count(entries) - 1), "t", ""));
}

static void
read_local(off_t start, struct buf *log)
{
	const char *path = run_path("server.log");
	off_t omitted = file_size(path) - start - (off_t)(2 * KEPT_AT_EACH_END);
	FILE *file = omitted > 0 ? fopen(path, "r") : NULL;

	if (file) {
		char *head = allocate(KEPT_AT_EACH_END);
		fseeko(file, start, SEEK_SET);
		buf_add(log, head, fread(head, 1, KEPT_AT_EACH_END, file));
		buf_printf(log, "\n[%lld bytes are left out here; server.log has them]\n",
		           (long long)omitted);
		fclose(file);
		free(head);
	}
	file_read_from(path, start, omitted > 0 ? KEPT_AT_EACH_END : 2 * KEPT_AT_EACH_END, log);
}

static void
read_remote(const char *server, const char *since, struct buf *log)
{
	JSON_EACH (entry, remote_entries(server))
		if (strcmp(json_string_or(entry, "t", ""), since) > 0)
			buf_printf(log, "%s", json_string_or(entry, "m", ""));
	if (log->length > 2 * KEPT_AT_EACH_END)
		buf_consume(log, log->length - 2 * KEPT_AT_EACH_END);
}

char *
log_excerpt_since(const char *server, json *mark)
{
	struct buf log = {0};

	server_sync_log();
	if (json_is_number(mark))
		read_local((off_t)json_object_get_int64(mark), &log);
	else if (json_as_string(mark))
		read_remote(server, json_as_string(mark), &log);
	return text_printable(log.data, log.length);
}
