/* A workflow's outputs as things to compare, named by node, key and position. */
#ifndef CT_EXPECT_OUTPUT_H
#define CT_EXPECT_OUTPUT_H

#include "run/verdict.h"

/*
 * The outputs of a job that has a verdict: {node, key, index, kind, ...}. An "image" is a PNG and a "file"
 * is any other; both have a filename, and a path in the run directory unless the server could not give
 * them. The "text" of a key holds all its other values, whole, as values.
 */
json *outputs_of(const struct verdict *verdict);
/* Only the images and files, for which the history need not be read. */
json *outputs_that_are_files(const struct verdict *verdict);
/* Without those of the nodes that the expectations ignore. */
json *outputs_not_ignored(const json *outputs, const json *expect);
bool output_is(const json *output, const char *kind);
/* The one in the same place, or NULL. */
json *output_counterpart(const json *output, const json *others);
/* Start a record about it, with its node, key, index and kind. */
json *output_place(const json *output);
/* "images[0] of node 9" */
char *output_label(const json *output);
/* A text's values, one a line. */
const char *output_text(const json *output);
/* ".mp4", in lower case; "" for a name with no plain ending. */
const char *output_ending(const char *path);
bool png_is_animated(const char *path);
/* What an assertion is given, as ct-expect(1) describes it. */
char *outputs_for_jq(const struct verdict *verdict);

#endif
