/* Python's tracebacks, as they come in events, facts and logs. */
#ifndef CT_JUDGE_TRACEBACK_H
#define CT_JUDGE_TRACEBACK_H

#include "base/json.h"

struct place {
	const char *file; /* relative to the pack; NULL when no frame is the pack's */
	long line;
};

/* "Type: message" from an object with exception_type and exception_message. */
char *traceback_headline(const json *failure);
/* Its "traceback", which is a string or an array of frames, as text without the witness's frames; or NULL. */
char *traceback_text(const json *failure);
/* The text that leads up to a traceback, from the witness's array of earlier exceptions; or "". */
const char *traceback_causes(const json *causes);
/* The same for a node's failure, from what ComfyUI logged of it. */
const char *traceback_logged_causes(const char *log, const json *failure);
/* Among the stacks of a server's threads and tasks, the one that does not return; or NULL. */
char *traceback_of_hang(const json *stacks, const char *pack);
/* The part of a log that best explains a death: the stack of a fatal signal, else the last lines. */
char *traceback_of_death(const char *log);
/* Whether that signal came as native code worked on a stand-in's weights. */
bool traceback_died_on_weights(const char *log);
/* The last line of the form "SomeError: message", or NULL. */
const char *traceback_last_exception(const char *log);
/* The innermost frame that lies in the pack with this folder name. */
struct place traceback_blame(const char *traceback, const char *pack);

#endif
