/* What a tool said of each file in the last run, kept in the workspace. Only changed files are examined
 * again. */
#ifndef CT_LINT_FILE_ANSWERS_H
#define CT_LINT_FILE_ANSWERS_H

#include "base/json.h"

struct file_answers {
	const char *path;
	const char *question; /* all that decides an answer, but for the file */
	json *earlier;
	struct list keys;
	struct list changed; /* the files that have no answer yet */
};

struct file_answers file_answers_open(const char *name, const char *question);
/* Returns whether the file has changed. One that has no content, since it cannot be read, always has. */
bool file_answers_add(struct file_answers *answers, const char *file, const char *content, size_t length);
/* Takes an array with an answer for each changed file, and returns one with an answer for each file. */
json *file_answers_complete(const struct file_answers *answers, const json *of_changed);

#endif
