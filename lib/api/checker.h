/* The type checker ty, on the installed pack. */
#ifndef CT_API_CHECKER_H
#define CT_API_CHECKER_H

#include "run/installation.h"

/* The newest Python that it knows is 3.N. */
#define NEWEST_CHECKED_MINOR 15

/* An array of {rule, message, file, begin: [line, column], end}, as that version of Python would see the
 * files. */
json *checker_suspects(const struct installation *install, const struct list *files,
                       const char *python_version);
/* "3.10", unless requires-python in the pack's pyproject.toml admits no such one. */
const char *oldest_python(const char *requires_python);

#endif
