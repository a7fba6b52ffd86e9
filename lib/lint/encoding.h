/* The rule default-encoding: the pack reads a file of its own that only UTF-8 gets right. */
#ifndef CT_LINT_ENCODING_H
#define CT_LINT_ENCODING_H

#include "lint/source.h"

/* reads is [{file, line, end_line, pattern}], from lib/share/tools/text_reads.py. */
void encoding_check(struct lint *lint, const struct source *source, const json *reads);

#endif
