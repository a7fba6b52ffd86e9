#include "browser/devtools.h"

#include <errno.h>
#include <libwebsockets.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/wake.h"

#define LOOK_SECONDS 0.1
#define MOST_QUESTIONS 4
/* Room for the NUL and the padding that libwebsockets writes. */
#define BASE64_SLACK 8

static struct {
	int out, in;
	struct buf unsent, received;
	size_t sent;
	int last_id;
} wire = {.out = -1, .in = -1};

static struct {
	int id; /* 0 when nothing is awaited */
	enum devtools_outcome outcome;
	json *result;
	double deadline;
} awaited;

static struct {
	int id;
	void (*take)(json *);
} questions[MOST_QUESTIONS];

static void (*event_listener)(const char *, const char *, json *);
static void (*waiting_hook)(void);

void
devtools_connect(int to_browser, int from_browser)
{
	signal(SIGPIPE, SIG_IGN);
	set_nonblocking(wire.out = to_browser);
	set_nonblocking(wire.in = from_browser);
}

void
devtools_disconnect(void)
{
	if (wire.in >= 0) {
		close(wire.out);
		close(wire.in);
	}
	wire.out = wire.in = -1;
	wire.sent = 0;
	buf_free(&wire.unsent);
	buf_free(&wire.received);
}

int
devtools_descriptor(void)
{
	return wire.in;
}

void
devtools_on_event(void (*listener)(const char *, const char *, json *))
{
	event_listener = listener;
}

void
devtools_while_waiting(void (*look_around)(void))
{
	waiting_hook = look_around;
}

void
devtools_send(const char *session, const char *method, json *params)
{
	json *message = json_new_with("method", method);

	json_set_number(message, "id", ++wire.last_id);
	if (session)
		json_set_string(message, "sessionId", session);
	if (params)
		json_set(message, "params", params);
	char *text = json_text(message);
	if (wire.out >= 0)
		buf_add(&wire.unsent, text, strlen(text) + 1);
	free(text);
	json_free(message);
}

void
devtools_ask(const char *session, const char *method, json *params, void (*take)(json *))
{
	size_t i = 0;

	while (i < COUNT(questions) - 1 && questions[i].take && questions[i].take != take)
		i++;
	devtools_send(session, method, params);
	questions[i].id = wire.last_id;
	questions[i].take = take;
}

static void
settle(enum devtools_outcome outcome, json *result)
{
	awaited.id = 0;
	awaited.outcome = outcome;
	awaited.result = json_share(result);
}

void
devtools_abandon(void)
{
	if (awaited.id)
		settle(DEVTOOLS_FAILED, NULL);
}

static void
deliver(const char *text, size_t length)
{
	json *message = json_parse(text, length, NULL), *error = json_get(message, "error");
	const char *method = json_string(message, "method");

	if (method && event_listener)
		event_listener(json_string(message, "sessionId"), method, json_get(message, "params"));
	else if (awaited.id && json_number(message, "id") == awaited.id)
		settle(error ? DEVTOOLS_FAILED : DEVTOOLS_ANSWERED,
		       error ? error : json_get(message, "result"));
	for (size_t i = 0; i < COUNT(questions); i++)
		if (questions[i].take && json_number(message, "id") == questions[i].id)
			questions[i].take(json_get(message, "result"));
	json_free(message);
}

static void
receive(void)
{
	char chunk[64 * KIB];
	ssize_t got = read(wire.in, chunk, sizeof(chunk));

	if (got == 0 || (got < 0 && errno != EAGAIN) || wire.received.length > JSON_MAX_BYTES) {
		devtools_disconnect();
		return;
	}
	for (const char *at = chunk; got > 0;) {
		size_t length = strnlen(at, (size_t)got);
		buf_add(&wire.received, at, length);
		if (length < (size_t)got) {
			deliver(wire.received.data, wire.received.length);
			buf_free(&wire.received);
		}
		at += length + 1;
		got -= (ssize_t)length + 1;
	}
}

/* A browser that has gone is noticed by receive. */
void
devtools_flush(void)
{
	if (!wire.unsent.length)
		return;
	ssize_t written = write(wire.out, wire.unsent.data + wire.sent, wire.unsent.length - wire.sent);
	if (written > 0)
		wire.sent += (size_t)written;
	if (wire.sent == wire.unsent.length || (written < 0 && errno != EAGAIN)) {
		buf_free(&wire.unsent);
		wire.sent = 0;
	}
}

void
devtools_pump(void)
{
	if (wire.in >= 0)
		receive();
	devtools_flush();
}

enum devtools_outcome
devtools_call_until(const char *session, const char *method, json *params, bool (*is_overdue)(void),
                    json **result)
{
	devtools_send(session, method, params);
	awaited.id = wire.last_id;
	while (awaited.id && wire.in >= 0 && !is_overdue()) {
		struct pollfd pipes[] = {{.fd = wire.in, .events = POLLIN},
		                         {.fd = wire.unsent.length ? wire.out : -1, .events = POLLOUT}};
		wake_poll(pipes, COUNT(pipes), clock_now() + LOOK_SECONDS);
		if (waiting_hook)
			waiting_hook();
		devtools_pump();
	}
	if (awaited.id)
		settle(wire.in < 0 ? DEVTOOLS_CLOSED : DEVTOOLS_SILENT, NULL);
	if (result)
		*result = awaited.result;
	else
		json_free(awaited.result);
	return awaited.outcome;
}

static bool
is_past_deadline(void)
{
	return clock_now() >= awaited.deadline;
}

enum devtools_outcome
devtools_call(const char *session, const char *method, json *params, double deadline, json **result)
{
	awaited.deadline = deadline;
	return devtools_call_until(session, method, params, is_past_deadline, result);
}

json *
devtools_params(const char *literal)
{
	return json_parse(literal, strlen(literal), NULL);
}

char *
devtools_encode(const struct buf *bytes)
{
	size_t room = bytes->length / 3 * 4 + BASE64_SLACK;
	char *text = allocate(room);

	lws_b64_encode_string(buf_text(bytes), (int)bytes->length, text, (int)room);
	return text;
}

struct buf
devtools_decode(const char *base64)
{
	size_t room = strlen(base64) / 4 * 3 + BASE64_SLACK;
	char *bytes = allocate(room);
	int length = lws_b64_decode_string(base64, bytes, (int)room);

	return (struct buf){bytes, length > 0 ? (size_t)length : 0, room};
}
