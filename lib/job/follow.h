/* Following one queued prompt to its end, within its deadline: events.ndjson and watched.json. */
#ifndef CT_JOB_FOLLOW_H
#define CT_JOB_FOLLOW_H

#include "base/json.h"

/* Begin to record events and memory. queued needs only the url, boot and ids so far. */
void follow_begin(const char *workflow, json *queued);
/* Open the event socket and wait a little until the server knows it. Failing is no error. */
void follow_listen(void);
/*
 * Listen on another's socket. relay passes its events to follow_event, and returns by the deadline.
 * They may come up to lag seconds after the prompt has ended; 0 if the socket is not connected.
 */
void follow_by(void (*relay)(double deadline), double lag);
/* The relay has failed, and the prompt was cancelled: end the watching as lost, for this reason. */
void follow_give_up(const char *reason);
/* Record an event that came by another way than our socket. */
void follow_event(json *event);
/* Record what happens until the deadline, or until something does. */
void follow_pass_time(double deadline);
/* Follow this one prompt to its end, and publish its events, log and facts. Returns its watched.json. */
json *follow_one(json *queued);

#endif
