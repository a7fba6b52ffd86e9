/* What only a terminal gets: colour, and a line of progress that the next output replaces. */
#ifndef CT_BASE_TERMINAL_H
#define CT_BASE_TERMINAL_H

#include <stdbool.h>

enum tone {
	TONE_PLAIN,
	TONE_GOOD,
	TONE_BAD,
	TONE_DOUBTFUL,
};

/* The sequence that switches stdout to a tone; "" off a terminal, or with NO_COLOR. */
const char *terminal_tone(enum tone tone);
bool terminal_shows_progress(void);
/* On stderr, cut to one line. The text must be printable. */
void terminal_show_progress(const char *text);
void terminal_clear_progress(void);

#endif
