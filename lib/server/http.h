/* HTTP to ComfyUI, through libcurl. Loopback never goes through a proxy. */
#ifndef CT_SERVER_HTTP_H
#define CT_SERVER_HTTP_H

#include <stdio.h>

#include "base/json.h"

enum http_outcome {
	HTTP_ANSWERED,
	HTTP_REFUSED,   /* nothing listens there */
	HTTP_TIMED_OUT, /* or given up, see http_give_up_when */
	HTTP_BROKEN,    /* anything else; error says what */
};

struct reply {
	enum http_outcome outcome;
	long status;       /* 0 unless answered */
	const char *error; /* static */
	bool too_large;    /* the body was past JSON_MAX_BYTES */
	struct buf body;   /* at most JSON_MAX_BYTES */
};

/* The path starts with '/' and is already escaped. */
struct reply http_get(const char *server, const char *path, double deadline);
struct reply http_post(const char *server, const char *path, const char *json_body, double deadline);
/* The body goes to the stream, whatever its size. */
struct reply http_download(const char *server, const char *path, FILE *stream, double deadline);
/* The body of a 200 reply, parsed; else NULL. Frees the reply's body. */
json *http_json(struct reply reply);
/* "HTTP 500", or the transport's error. */
const char *http_describe(const struct reply *reply);
/* For one path segment or query value. */
char *http_escape(const char *text);
/* Abandon any request once this returns true. It is asked about ten times a second. */
void http_give_up_when(bool (*hopeless)(void));

#endif
