/* One workflow's part of the server's log. */
#ifndef CT_SERVER_LOG_EXCERPT_H
#define CT_SERVER_LOG_EXCERPT_H

#include "base/json.h"

/* Where the log ends now: an offset in server.log or, attached, the time of the server's last entry. */
json *log_excerpt_mark(const char *server);
/* What was logged since a mark, made printable. Of more than 2 MiB, the start and the end. */
char *log_excerpt_since(const char *server, json *mark);

#endif
