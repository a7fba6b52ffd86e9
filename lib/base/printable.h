/* Text that is fit to show. What is shortened or made printable has its secrets masked first. */
#ifndef CT_BASE_PRINTABLE_H
#define CT_BASE_PRINTABLE_H

#include "base/text.h"

/* At most about limit bytes, cut between characters and marked where cut. */
char *text_shorten(const char *string, size_t limit);
/* Valid UTF-8 without colour sequences or secrets, and with no control character but newline and tab. */
char *text_printable(const char *bytes, size_t length);
/* With a space put into whatever a CI runner would obey: "::" at the start of a line, "##[" and "##vso[". */
char *text_without_ci_commands(const char *string);

#endif
