/* The pack's files before the compiler of the Python that is being tested. */
#ifndef CT_LINT_COMPILE_H
#define CT_LINT_COMPILE_H

#include "base/proc.h"
#include "lint/file_answers.h"
#include "lint/lint.h"

struct compilation {
	struct proc proc;
	struct file_answers files;
	const char *version;
	const char *answer; /* the file that it writes */
	bool substitute;    /* the plan's Python is not installed, and another stands in */
};

/* It goes on while we do other work. */
struct compilation compile_start(const struct list *files);
/* Report what does not compile. Returns {decoded: {file: text}, text_reads}, as tools/compile_files.py finds
 * them. */
json *compile_finish(struct compilation *compilation, struct lint *lint);

#endif
