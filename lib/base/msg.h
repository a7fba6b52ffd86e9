/* Exit codes and messages. Whatever is printed here is made safe for a terminal first. */
#ifndef CT_BASE_MSG_H
#define CT_BASE_MSG_H

#include "base/printable.h"
#include "base/terminal.h"

/* ct-run hands -q and -v to its programs in this variable, as "quiet" or "verbose". */
#define VERBOSITY_VARIABLE "CT_VERBOSITY"
bool is_quiet(void);
bool is_verbose(void);
/* ct-run sets this variable, since it ends with a summary that gives each cause once. */
#define SUMMARY_VARIABLE "CT_SUMMARY_FOLLOWS"
/* Whether to leave findings and the causes of failures to that summary. */
bool summary_follows(void);

/* One line on stdout. */
void say(const char *format, ...) PRINTF(1, 2);
/* The same, after a word of ours such as "pass", which a terminal shows in colour. */
void say_as(enum tone tone, const char *word, const char *format, ...) PRINTF(3, 4);
/* A line on a terminal until the next message; nothing elsewhere. */
void show_progress(const char *format, ...) PRINTF(1, 2);
/* "ct-NAME: cause" on stderr. A format that ends in ':' gets strerror(errno) appended. */
void warn(const char *format, ...) PRINTF(1, 2);
/* As warn, then exit. */
_Noreturn void die(enum exit_code code, const char *format, ...) PRINTF(2, 3);
/* A line for the log, and for stderr when verbose. */
void trace(const char *format, ...) PRINTF(1, 2);

/* Append every later message to this file as well. */
void msg_log_to(const char *path);
/* Have die call this, once, before it exits. NULL removes it. */
void msg_on_death(void (*last_message)(enum exit_code code, const char *cause));

#endif
