#include "base/terminal.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/text.h"

#define ERASE_LINE "\r\033[K"
/* The terminal cuts the line itself, whatever its width and that of the characters. */
#define STOP_WRAPPING "\033[?7l"
#define RESUME_WRAPPING "\033[?7h"

static bool progress_is_shown;

static bool
is_terminal(int fd)
{
	return isatty(fd) && !same(getenv("TERM"), "dumb");
}

const char *
terminal_tone(enum tone tone)
{
	static const char *const sequences[] = {[TONE_PLAIN] = "\033[0m",
	                                        [TONE_GOOD] = "\033[32m",
	                                        [TONE_BAD] = "\033[1;31m",
	                                        [TONE_DOUBTFUL] = "\033[33m"};
	const char *no_color = getenv("NO_COLOR");

	return is_terminal(STDOUT_FILENO) && !(no_color && *no_color) ? sequences[tone] : "";
}

bool
terminal_shows_progress(void)
{
	return is_terminal(STDERR_FILENO);
}

void
terminal_show_progress(const char *text)
{
	static bool clears_at_exit;

	if (!terminal_shows_progress())
		return;
	if (!clears_at_exit)
		clears_at_exit = atexit(terminal_clear_progress) == 0;
	fprintf(stderr, ERASE_LINE STOP_WRAPPING "%.*s" RESUME_WRAPPING, (int)strcspn(text, "\n"), text);
	progress_is_shown = true;
}

void
terminal_clear_progress(void)
{
	if (progress_is_shown)
		fputs(ERASE_LINE, stderr);
	progress_is_shown = false;
}
