#include "base/msg.h"

#include <errno.h>
#include <fcntl.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/mem.h"
#include "base/text.h"

static int log_fd = -1;
static void (*death_handler)(enum exit_code, const char *);
/* A forked child must not clear away what its parent still uses. */
static pid_t handler_owner;

bool
is_quiet(void)
{
	return same(getenv(VERBOSITY_VARIABLE), "quiet");
}

bool
is_verbose(void)
{
	return same(getenv(VERBOSITY_VARIABLE), "verbose");
}

bool
summary_follows(void)
{
	return getenv(SUMMARY_VARIABLE) && !is_verbose();
}

static char *
compose(const char *format, va_list args)
{
	const char *system_error = strerror(errno);
	struct buf raw = {0};

	buf_vprintf(&raw, format, args);
	if (ends_with(format, ":"))
		buf_printf(&raw, " %s", system_error);
	char *clean = text_printable(raw.data, raw.length);
	char *inert = text_without_ci_commands(clean);
	free(raw.data);
	free(clean);
	return inert;
}

static void
log_line(const char *line)
{
	if (log_fd < 0)
		return;
	char *now = clock_timestamp();
	dprintf(log_fd, "%s %s: %s\n", now, program_name, line);
	free(now);
}

static void
complain(const char *line)
{
	terminal_clear_progress();
	fprintf(stderr, "%s: %s\n", program_name, line);
	log_line(line);
}

void
say(const char *format, ...)
{
	va_list args;

	va_start(args, format);
	char *line = compose(format, args);
	va_end(args);
	terminal_clear_progress();
	puts(line);
	fflush(stdout);
	log_line(line);
	free(line);
}

void
say_as(enum tone tone, const char *word, const char *format, ...)
{
	va_list args;

	va_start(args, format);
	char *rest = compose(format, args), *line = strf("%s %s", word, rest);
	va_end(args);
	terminal_clear_progress();
	printf("%s%s%s %s\n", terminal_tone(tone), word, terminal_tone(TONE_PLAIN), rest);
	fflush(stdout);
	log_line(line);
	free(rest);
	free(line);
}

void
show_progress(const char *format, ...)
{
	va_list args;

	va_start(args, format);
	char *line = compose(format, args);
	va_end(args);
	if (!is_quiet())
		terminal_show_progress(line);
	free(line);
}

void
warn(const char *format, ...)
{
	va_list args;

	va_start(args, format);
	char *line = compose(format, args);
	va_end(args);
	complain(line);
	free(line);
}

void
trace(const char *format, ...)
{
	va_list args;

	va_start(args, format);
	char *line = compose(format, args);
	va_end(args);
	(is_verbose() ? complain : log_line)(line);
	free(line);
}

void
die(enum exit_code code, const char *format, ...)
{
	void (*handler)(enum exit_code, const char *) = death_handler;
	va_list args;

	va_start(args, format);
	char *line = compose(format, args);
	va_end(args);
	complain(line);
	death_handler = NULL;
	if (handler && handler_owner == getpid())
		handler(code, line);
	exit(code);
}

void
msg_log_to(const char *path)
{
	if (log_fd >= 0)
		close(log_fd);
	log_fd = open(path, O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC, 0666);
}

void
msg_on_death(void (*last_message)(enum exit_code, const char *))
{
	death_handler = last_message;
	handler_owner = getpid();
}
