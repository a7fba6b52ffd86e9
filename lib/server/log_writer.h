/* How the server's output gets into server.log. For the keeper. */
#ifndef CT_SERVER_LOG_WRITER_H
#define CT_SERVER_LOG_WRITER_H

#include <stdbool.h>

/* How long server.log may lag behind, when nobody asks for it. */
#define SERVERLOG_LAG_SECONDS 0.1

/* The descriptor for the output of every server of this keeper. */
int serverlog_open(void);
/* Whether there are secrets to mask, so that the output reaches the log only by the calls below. */
bool serverlog_is_filtered(void);
void serverlog_catch_up(void);
/* The same, once the server has gone. */
void serverlog_finish(void);

#endif
