#include "job/outputs.h"

#include <string.h>

#include "base/clock.h"
#include "base/file.h"
#include "base/spelling.h"
#include "run/finding.h"
#include "run/plan.h"
#include "run/private.h"
#include "run/rundir.h"
#include "server/prompt.h"

#define HISTORY_SECONDS 60
#define DOWNLOAD_SECONDS 600
#define TEXT_LIMIT (4 * KIB)
#define NAME_LIMIT 120

struct saving {
	const char *folder, *server;
	json *outputs, *findings;
	int files;
};

static json *
add_output(struct saving *saving, const char *node, const char *key)
{
	json *output = json_add(saving->outputs, json_new_object());

	json_set_string(output, "node", node);
	json_set_string(output, "key", key);
	return output;
}

/* The server's name is never a path here. The number keeps equal names apart, and the end keeps the type. */
static char *
local_path(struct saving *saving, const char *filename)
{
	size_t length = strlen(filename);
	const char *ending = length > NAME_LIMIT ? filename + length - NAME_LIMIT : filename;

	return strf("%s/%d-%s", saving->folder, ++saving->files, path_safe_name(ending));
}

static void
save_file(struct saving *saving, json *output, const json *file)
{
	const char *filename = json_string(file, "filename"),
	           *subfolder = json_string_or(file, "subfolder", "");
	const char *type = json_string_or(file, "type", "output"), *path = local_path(saving, filename);
	char *query = strf("/view?filename=%s&subfolder=%s&type=%s", http_escape(filename),
	                   http_escape(subfolder), http_escape(type));
	struct draft draft = draft_open(run_path("%s", path));
	draft.is_output = true;
	struct reply reply =
	    http_download(saving->server, private_reveal(query, spelling_url, plan_is_attached()),
	                  draft.stream, clock_now() + DOWNLOAD_SECONDS);

	json_set_string(output, "filename", filename);
	json_set_string(output, "subfolder", subfolder);
	json_set_string(output, "type", type);
	json_set_string(output, "path", reply.status == 200 ? path : NULL);
	if (reply.status == 200 || ferror(draft.stream)) {
		draft_publish(&draft);
		return;
	}
	draft_discard(&draft);
	finding_add(saving->findings, SEVERITY_WARNING, "output-unavailable",
	            "node %s names the output file %s, which the server cannot give (%s)",
	            json_string(output, "node"), text_shorten(filename, NAME_LIMIT), http_describe(&reply));
}

static void
save_values(struct saving *saving, const char *node, const char *key, json *values)
{
	struct buf text = {0};

	JSON_EACH (value, values) {
		if (json_string(value, "filename"))
			save_file(saving, add_output(saving, node, key), value);
		else if (text.length <= TEXT_LIMIT)
			buf_printf(&text, "%s%.*s", text.data ? "\n" : "", (int)TEXT_LIMIT + 4,
			           value ? json_object_get_string(value) : "null");
	}
	if (text.data)
		json_set_string(add_output(saving, node, key), "text", text_shorten(text.data, TEXT_LIMIT));
}

json *
outputs_save(const char *folder, const char *server, const json *history_entry, json *findings)
{
	struct saving saving = {folder, server, json_new_array(), findings, 0};

	JSON_EACH_KEY (node, output, json_get(history_entry, "outputs"))
		JSON_EACH_KEY (key, values, output)
			save_values(&saving, node, key, values);
	return saving.outputs;
}

struct reply
outputs_save_history(const char *job, const json *queued)
{
	struct reply reply = prompt_history(json_string(queued, "url"), json_string(queued, "prompt_id"),
	                                    clock_now() + HISTORY_SECONDS);

	if (prompt_history_is_written(&reply))
		file_write(job_path(job, "history.json"), reply.body.data, reply.body.length);
	buf_free(&reply.body);
	return reply;
}

json *
outputs_of_job(const char *job, const json *queued, const json *history_entry)
{
	json *saved = json_load(job_path(job, "outputs.json"));

	if (saved)
		return saved;
	saved = json_new_object();
	json *findings = json_set(saved, "findings", json_new_array());
	json_set(
	    saved, "outputs",
	    outputs_save(strf("jobs/%s/outputs", job), json_string(queued, "url"), history_entry, findings));
	json_save(job_path(job, "outputs.json"), saved);
	return saved;
}
