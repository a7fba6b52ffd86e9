/* The pack's files before the compiler of the Python that is being tested. */
#ifndef CT_LINT_COMPILE_H
#define CT_LINT_COMPILE_H

#include "lint/lint.h"

/* As tools/compile_files.py finds them. */
struct compilation {
	json *decoded; /* {file: text}, of those that are not UTF-8 */
	json *text_reads;
};

/* Reports what does not compile. */
struct compilation compile_check(struct lint *lint, const struct list *files);

#endif
