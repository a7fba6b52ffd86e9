#include "server/prompt.h"

#include <stdlib.h>

#include "base/text.h"

char *
prompt_new_id(void)
{
	unsigned short bits[8];
	FILE *source = fopen("/dev/urandom", "r");

	if (!source || fread(bits, sizeof(bits), 1, source) != 1)
		die(EXIT_TOOL, "cannot read /dev/urandom:");
	fclose(source);
	return strf("%04x%04x-%04x-4%03x-%04x-%04x%04x%04x", bits[0], bits[1], bits[2], bits[3] & 0xfffU,
	            (bits[4] & 0x3fffU) | 0x8000U, bits[5], bits[6], bits[7]);
}

char *
prompt_body(const char *graph, const char *extra_data, const char *prompt_id, const char *client_id)
{
	return strf("{\"prompt_id\":\"%s\",\"client_id\":\"%s\",\"extra_data\":%s,\"prompt\":%s}", prompt_id,
	            client_id, extra_data ? extra_data : "{}", graph);
}

struct reply
prompt_post(const char *server, const char *graph, const char *extra_data, const char *prompt_id,
            const char *client_id, double deadline)
{
	char *body = prompt_body(graph, extra_data, prompt_id, client_id);
	struct reply reply = http_post(server, "/prompt", body, deadline);

	free(body);
	return reply;
}

struct reply
prompt_history(const char *server, const char *prompt_id, double deadline)
{
	char *path = strf("/history/%s", prompt_id);
	struct reply reply = http_get(server, path, deadline);

	free(path);
	return reply;
}

bool
prompt_history_is_written(const struct reply *history)
{
	return history->status == 200 && contains(history->body.data, "\"");
}

static bool
holds(const json *items, const char *prompt_id)
{
	JSON_EACH (item, items)
		if (same(json_as_string(json_at(item, 1)), prompt_id))
			return true;
	return false;
}

enum prompt_place
prompt_find(const char *server, const char *prompt_id, double deadline)
{
	json *queue = http_json(http_get(server, "/queue", deadline));
	enum prompt_place place = json_has(queue, "queue_running") ? PROMPT_ABSENT : PROMPT_UNKNOWN;

	if (holds(json_get(queue, "queue_running"), prompt_id))
		place = PROMPT_RUNNING;
	else if (holds(json_get(queue, "queue_pending"), prompt_id))
		place = PROMPT_PENDING;
	json_free(queue);
	return place;
}

json *
prompt_ids_of_client(const char *server, const char *client_id, double deadline)
{
	json *queue = http_json(http_get(server, "/queue", deadline)), *ids = json_new_array();

	for (const char *const *list = WORDS("queue_running", "queue_pending"); *list; list++)
		JSON_EACH (item, json_get(queue, *list))
			if (same(json_string(json_at(item, 3), "client_id"), client_id))
				json_add(ids, json_share(json_at(item, 1)));
	json_free(queue);
	return ids;
}

static char *
deletion(const char *prompt_id)
{
	return strf("{\"delete\":[\"%s\"]}", prompt_id);
}

enum prompt_place
prompt_cancel(const char *server, const char *prompt_id, double deadline)
{
	/* Ask first: an old ComfyUI ignores the id, and interrupts whatever runs. */
	enum prompt_place place = prompt_find(server, prompt_id, deadline);

	if (place == PROMPT_RUNNING)
		http_post(server, "/interrupt", strf("{\"prompt_id\":\"%s\"}", prompt_id), deadline);
	else if (place == PROMPT_PENDING)
		http_post(server, "/queue", deletion(prompt_id), deadline);
	return place;
}

void
prompt_forget(const char *server, const char *prompt_id, double deadline)
{
	http_post(server, "/history", deletion(prompt_id), deadline);
}
