#include "server/socket.h"

#include <curl/curl.h>
#include <libwebsockets.h>
#include <stdlib.h>

#include "base/clock.h"
#include "base/mask.h"
#include "base/text.h"
#include "server/proxy.h"

static struct lws_context *context;
static enum socket_state state;
static void (*deliver)(json *event);
static struct buf frame;
static bool overflowed;

static int
receive(struct lws *connection, const void *piece, size_t length)
{
	if (lws_frame_is_binary(connection))
		return 0;
	if (frame.length + length > JSON_MAX_BYTES) {
		overflowed = true;
		return -1;
	}
	buf_add(&frame, piece, length);
	if (!lws_is_final_fragment(connection))
		return 0;
	mask_document(&frame);
	json *event = json_parse(frame.data, frame.length, NULL);
	buf_free(&frame);
	state = SOCKET_LISTENING;
	if (event)
		deliver(event);
	json_free(event);
	return 0;
}

static int
on_activity(struct lws *connection, enum lws_callback_reasons reason, void *user, void *bytes, size_t length)
{
	(void)user;
	if (reason == LWS_CALLBACK_CLIENT_RECEIVE)
		return receive(connection, bytes, length);
	if (reason == LWS_CALLBACK_CLIENT_CONNECTION_ERROR || reason == LWS_CALLBACK_CLIENT_CLOSED) {
		state = SOCKET_CLOSED;
		buf_free(&frame);
		lws_cancel_service(context);
	}
	return 0;
}

/* libwebsockets can use a plain HTTP proxy only. Without a socket, a workflow is followed by its history. */
static const char *
proxy_address(const char *server)
{
	struct address proxy = proxy_for(server);

	if (!same(proxy.scheme, "http"))
		return "";
	if (!proxy.user)
		return address_authority(&proxy);
	return strf("%s:%s@%s", proxy.user, proxy.password ? proxy.password : "", address_authority(&proxy));
}

static void
create_context(const char *server, bool tls)
{
	static const struct lws_protocols protocols[] = {
	    {.name = "comfyui", .callback = on_activity, .rx_buffer_size = 64 * KIB}, {0}};
	struct lws_context_creation_info settings = {
	    .port = CONTEXT_PORT_NO_LISTEN,
	    .protocols = protocols,
	    .gid = -1,
	    .uid = -1,
	    .options = tls ? LWS_SERVER_OPTION_DO_SSL_GLOBAL_INIT : 0,
	    /* If this is not set, even loopback goes to http_proxy. */
	    .http_proxy_address = proxy_address(server),
	    /* Otherwise its tables grow with ulimit -n, to gigabytes in some containers. */
	    .fd_limit_per_thread = 16,
	};

	lws_set_log_level(0, NULL);
	context = lws_create_context(&settings);
	if (!context)
		die(EXIT_TOOL, "cannot start libwebsockets");
}

static char *
url_part(CURLU *url, CURLUPart which)
{
	char *part = NULL;

	if (curl_url_get(url, which, &part, CURLU_DEFAULT_PORT) != CURLUE_OK)
		die(EXIT_USAGE, "the server's URL is not of the form http://HOST:PORT");
	return part;
}

void
socket_open(const char *server, const char *client_id, void (*on_event)(json *event))
{
	/* No pings, and no hanging up on a server that a node keeps busy. */
	static const lws_retry_bo_t never_give_up;
	static struct lws_client_connect_info target;

	if (!context) {
		CURLU *url = curl_url();
		curl_url_set(url, CURLUPART_URL, strf("%s/ws", server), 0);
		const char *host = url_part(url, CURLUPART_HOST), *port = url_part(url, CURLUPART_PORT);
		bool tls = same(url_part(url, CURLUPART_SCHEME), "https");
		create_context(server, tls);
		target = (struct lws_client_connect_info){
		    .context = context,
		    .address = text_split(host, "[]").items[0],
		    .port = (int)strtol(port, NULL, 10),
		    .host = tls ? host : strf("%s:%s", host, port),
		    .path = strf("%s?clientId=%s", url_part(url, CURLUPART_PATH), client_id),
		    .ssl_connection = tls ? LCCSCF_USE_SSL : 0,
		    .retry_and_idle_policy = &never_give_up,
		};
	}
	deliver = on_event;
	state = SOCKET_OPENING;
	if (!lws_client_connect_via_info(&target))
		state = SOCKET_CLOSED;
}

static void
on_deadline(lws_sorted_usec_list_t *timer)
{
	(void)timer;
	lws_cancel_service(context);
}

void
socket_serve(double deadline)
{
	static lws_sorted_usec_list_t timer;

	if (!context) {
		clock_pause(clock_ms_until(deadline) / 1000.0);
		return;
	}
	/* lws_service ignores its timeout. */
	lws_sul_schedule(context, 0, &timer, on_deadline,
	                 1 + (lws_usec_t)clock_ms_until(deadline) * LWS_US_PER_MS);
	lws_service(context, 0);
}

enum socket_state
socket_state(void)
{
	return state;
}

bool
socket_overflowed(void)
{
	return overflowed;
}
