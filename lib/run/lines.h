/* lines.json: {files: {path: {statements, ran, source}}, unimported: [path]}, for the pack's Python. */
#ifndef CT_RUN_LINES_H
#define CT_RUN_LINES_H

#include "run/installation.h"

#define LINES_FILE "lines.json"

struct line_count {
	size_t ran, total; /* of statements; none if nothing was measured */
};

char *lines_folder(void);
/* Where each process that runs the pack's code adds the lines that it has reached. */
char *lines_journal(void);
/* What has such a process do so. */
void lines_add_setting(struct list *env, const struct installation *install);
struct line_count lines_count(const json *lines);
/* Rounded down, so that 100 means all. */
size_t lines_percent(struct line_count count);
/* Add what another shard has reached. */
void lines_unite(json *lines, const json *more);

#endif
