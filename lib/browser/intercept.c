#include "browser/intercept.h"

#include <libwebsockets.h>
#include <stdlib.h>
#include <string.h>

#include "base/file.h"
#include "base/spelling.h"
#include "base/text.h"
#include "browser/devtools.h"
#include "run/plan.h"
#include "run/private.h"
#include "run/rundir.h"
#include "server/proxy.h"

/* Chromium takes messages of up to 100 MiB, and base64 adds a third. Larger files come from the server. */
#define MAX_SERVED_BYTES (64 * MIB)

static const json *saved_outputs;

static struct address
server_proxy(void)
{
	return plan_is_attached() ? proxy_for(plan()->server_url) : (struct address){0};
}

json *
intercept_patterns(void)
{
	json *params = json_new_object(), *patterns = json_set(params, "patterns", json_new_array());

	json_add(patterns, json_new_with("urlPattern", "*/view\\?*"));
	/* editor/requests.js sees only the top page's fetch, and not a pack's XMLHttpRequest, beacon or
	 * frame. */
	if (plan_is_attached()) {
		json_add(patterns, json_new_with("urlPattern", "*/settings*"));
		json_add(patterns, json_new_with("urlPattern", "*/userdata*"));
	}
	/* Chromium asks for a password only for a request that is intercepted, and then remembers it. */
	if (server_proxy().user) {
		json_add(patterns, json_new_with("resourceType", "Document"));
		json_set_flag(params, "handleAuthRequests", true);
	}
	return params;
}

void
intercept_authenticate(const char *session, const json *challenge)
{
	json *params = json_new_with("requestId", json_string(challenge, "requestId"));
	json *answer = json_set(params, "authChallengeResponse", json_new_with("response", "Default"));
	struct address proxy = server_proxy();

	if (proxy.user && same(json_string(json_get(challenge, "authChallenge"), "source"), "Proxy")) {
		json_set_string(answer, "response", "ProvideCredentials");
		json_set_string(answer, "username", proxy.user);
		json_set_string(answer, "password", proxy.password ? proxy.password : "");
	}
	devtools_send(session, "Fetch.continueWithAuth", params);
}

void
intercept_serve(const json *outputs)
{
	saved_outputs = outputs;
}

static bool
query_has(const char *query, const char *key, const char *wanted, const char *by_default)
{
	size_t key_length = strlen(key);

	for (const char *at = query; at; at = strchr(at + 1, '&')) {
		if (strncmp(at + 1, key, key_length) != 0 || at[1 + key_length] != '=')
			continue;
		at += key_length + 2;
		char *value = copy_bytes(at, strcspn(at, "&#"));
		bool equal = lws_urldecode(value, value, (int)strlen(value) + 1) == 0 && same(value, wanted);
		free(value);
		return equal;
	}
	return same(by_default, wanted);
}

const char *
intercept_saved_path(const char *url)
{
	const char *view = strstr(url, "/view?"), *query = view ? strchr(view, '?') : NULL;

	JSON_EACH (output, query ? saved_outputs : NULL)
		if (query_has(query, "filename", json_string(output, "filename"), NULL) &&
		    query_has(query, "subfolder", json_string_or(output, "subfolder", ""), "") &&
		    query_has(query, "type", json_string_or(output, "type", "output"), "output"))
			return json_string(output, "path");
	return NULL;
}

static void
fulfil(const char *session, json *params, const char *content_type, const struct buf *body)
{
	json *header = json_new_with("name", "Content-Type");
	char *encoded = devtools_encode(body);

	json_set_string(header, "value", content_type);
	json_add(json_set(params, "responseHeaders", json_new_array()), header);
	json_set_number(params, "responseCode", 200);
	json_set_string(params, "body", encoded);
	devtools_send(session, "Fetch.fulfillRequest", params);
	free(encoded);
}

void
intercept_answer(const char *session, const char *page_url, const json *paused)
{
	const json *request = json_get(paused, "request");
	const char *url = json_string_or(request, "url", ""), *method = json_string(request, "method");
	const char *saved = intercept_saved_path(url);
	json *params = json_new_with("requestId", json_string(paused, "requestId"));
	char *path = saved ? run_path("%s", saved) : NULL;
	struct buf body = {0};

	if (path && file_read(path, MAX_SERVED_BYTES, &body)) {
		/* The browser tells every other kind of picture, sound and video by its content. */
		fulfil(session, params,
		       ends_with(path, ".svg") ? "image/svg+xml" : "application/octet-stream", &body);
	} else if (same(method, "GET") || same(method, "HEAD") ||
	           !(contains(url, "/settings") || contains(url, "/userdata")) || contains(url, "/view?")) {
		/* The page knows a file with a secret in its name only by the mask. */
		char *revealed = private_reveal(url, spelling_url, plan_is_attached());
		if (!same(revealed, url) && page_url && starts_with(url, strf("%s/", page_url)))
			json_set_string(params, "url", revealed);
		free(revealed);
		devtools_send(session, "Fetch.continueRequest", params);
	} else {
		buf_printf(&body, "{}");
		fulfil(session, params, "application/json", &body);
	}
	buf_free(&body);
	free(path);
}
