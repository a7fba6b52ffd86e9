/* Which of the validator's complaints are about a file that this machine lacks. */
#ifndef CT_JUDGE_MISSING_FILES_H
#define CT_JUDGE_MISSING_FILES_H

#include "base/json.h"

/* Whether the value of an input with this name is a folder's path. Takes NULL. */
bool names_a_folder(const char *input, const char *value);
/* errors are all those of its node, and values the node's inputs. */
bool is_missing_file(const json *error, const json *errors, const json *values);
/* A new array with a need for each such file. answer has node_errors; schemas may be NULL. */
json *missing_files(const json *answer, const json *prompt, const json *schemas);

#endif
