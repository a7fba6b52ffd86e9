/* Signals, turned into something that poll can wait for. */
#ifndef CT_BASE_WAKE_H
#define CT_BASE_WAKE_H

#include <poll.h>
#include <stddef.h>

/* A pipe whose ends are closed on exec. */
void make_pipe(int ends[2]);
void set_nonblocking(int fd);

/* Such as "SIGKILL". */
const char *signal_name(int signal_number);

/* Have the end of a child cut wake_poll short. Starting a process does this. */
void wake_on_children(void);
/* Survive SIGINT, SIGTERM and SIGHUP: they cut wake_poll short and are noted. */
void wake_on_stop_signals(void);
/* The stop signal that was noted, or 0. */
int wake_stop_signal(void);
/* End the program if there is one. */
void wake_die_if_stopped(void);
void wake_forget_stop_signal(void);
/* After a fork with no exec, so that parent and child do not take each other's wake-ups. */
void wake_reset(void);

#define WAKE_MAX_FDS 8

/* poll, until a deadline or one of the signals above. Negative descriptors are ignored. */
void wake_poll(struct pollfd *fds, size_t count, double deadline);

#endif
