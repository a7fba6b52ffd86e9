/* TOML, read by Python's tomllib. */
#ifndef CT_BASE_TOML_H
#define CT_BASE_TOML_H

#include "base/json.h"

#define TOML_MAX_MIB 1

/*
 * The document as a JSON object, with dates as strings. On failure NULL, and *error is the cause without
 * the file's name: "line L, column C: cause" for bad syntax. With no Python, the program ends.
 */
json *toml_load(const char *path, char **error);

#endif
