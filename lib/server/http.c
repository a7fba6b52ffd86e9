#include "server/http.h"

#include <curl/curl.h>
#include <stdlib.h>

#include "base/cli.h"
#include "base/clock.h"
#include "base/mask.h"
#include "base/spelling.h"
#include "base/text.h"
#include "run/plan.h"
#include "run/private.h"
#include "server/proxy.h"

static bool (*is_hopeless)(void);

void
http_give_up_when(bool (*hopeless)(void))
{
	is_hopeless = hopeless;
}

static size_t
keep_body(char *bytes, size_t size, size_t count, void *context)
{
	struct buf *body = context;

	if (body->length + size * count > JSON_MAX_BYTES)
		return 0;
	buf_add(body, bytes, size * count);
	return size * count;
}

/* The multi interface, because a signal or a dead server must be able to end the wait. */
static CURLcode
transfer(CURL *request, double deadline)
{
	static CURLM *connections;
	CURLcode result = CURLE_OPERATION_TIMEDOUT;
	double next_look = clock_now() + 0.1;
	int running, queued;

	if (!connections)
		connections = curl_multi_init();
	curl_multi_add_handle(connections, request);
	while (curl_multi_perform(connections, &running) == CURLM_OK && running && clock_now() < deadline) {
		if (clock_now() >= next_look) {
			if (is_hopeless && is_hopeless())
				break;
			next_look = clock_now() + 0.1;
		}
		curl_multi_poll(connections, NULL, 0,
		                clock_ms_until(next_look < deadline ? next_look : deadline), NULL);
	}
	const CURLMsg *done = curl_multi_info_read(connections, &queued);
	if (done)
		result = done->data.result;
	curl_multi_remove_handle(connections, request);
	return result;
}

/* "" for none. A server is asked many times a second. */
static const char *
proxy_url(const char *server)
{
	static char *last_server, *url;

	if (!same(server, last_server)) {
		last_server = copy_string(server);
		url = proxy_for(server).url;
	}
	return url ? url : "";
}

static CURL *
new_request(const char *server, const char *path)
{
	char *url = strf("%s%s", server, path);
	CURL *request = curl_easy_init();

	if (!request)
		die(EXIT_TOOL, "cannot start libcurl");
	curl_easy_setopt(request, CURLOPT_URL, url);
	curl_easy_setopt(request, CURLOPT_PROXY, server ? proxy_url(server) : "");
	curl_easy_setopt(request, CURLOPT_NOPROXY, "");
	curl_easy_setopt(request, CURLOPT_NOSIGNAL, 1L);
	free(url);
	return request;
}

static struct reply
perform(CURL *request, FILE *stream, double deadline)
{
	struct reply reply = {0};

	if (!stream)
		curl_easy_setopt(request, CURLOPT_WRITEFUNCTION, keep_body);
	curl_easy_setopt(request, CURLOPT_WRITEDATA, stream ? (void *)stream : (void *)&reply.body);
	CURLcode result = transfer(request, deadline);
	if (result == CURLE_OK)
		curl_easy_getinfo(request, CURLINFO_RESPONSE_CODE, &reply.status);
	else if (result == CURLE_COULDNT_CONNECT)
		reply.outcome = HTTP_REFUSED;
	else
		reply.outcome = result == CURLE_OPERATION_TIMEDOUT ? HTTP_TIMED_OUT : HTTP_BROKEN;
	private_note_masked(true);
	mask_document(&reply.body);
	private_note_masked(false);
	reply.too_large = result == CURLE_WRITE_ERROR && !stream;
	reply.error = reply.too_large ? "the reply is larger than 256 MiB" : curl_easy_strerror(result);
	curl_easy_cleanup(request);
	return reply;
}

struct reply
http_get(const char *server, const char *path, double deadline)
{
	return perform(new_request(server, path), NULL, deadline);
}

struct reply
http_download(const char *server, const char *path, FILE *stream, double deadline)
{
	return perform(new_request(server, path), stream, deadline);
}

struct reply
http_post(const char *server, const char *path, const char *json_body, double deadline)
{
	struct curl_slist *headers = curl_slist_append(NULL, "Content-Type: application/json");
	CURL *request = new_request(server, path);
	char *body = private_reveal(json_body, spelling_json, plan_is_attached());

	curl_easy_setopt(request, CURLOPT_HTTPHEADER, curl_slist_append(headers, "Expect:"));
	curl_easy_setopt(request, CURLOPT_POSTFIELDS, body);
	/* libcurl repeats a request whose reused connection dies, which would queue a prompt twice. */
	curl_easy_setopt(request, CURLOPT_FRESH_CONNECT, 1L);
	struct reply reply = perform(request, NULL, deadline);
	curl_slist_free_all(headers);
	free(body);
	return reply;
}

json *
http_json(struct reply reply)
{
	json *value = reply.status == 200 ? json_parse(reply.body.data, reply.body.length, NULL) : NULL;

	buf_free(&reply.body);
	return value;
}

const char *
http_describe(const struct reply *reply)
{
	return reply->outcome == HTTP_ANSWERED ? strf("HTTP %ld", reply->status) : reply->error;
}

char *
http_escape(const char *text)
{
	char *escaped = curl_easy_escape(NULL, text, 0), *copy = copy_string(escaped ? escaped : "");

	curl_free(escaped);
	return copy;
}
